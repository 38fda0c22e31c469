" Decides when to ask for a ghost or a menu, and drops the answers that come too late.

" Plugins whose popup or snippet needs the keys, with the arguments that ask whether it is open.
let s:KEY_OWNERS = {
      \ 'coc#pum#visible': [], 'coc#jumpable': [], 'UltiSnips#CanJumpForwards': [], 'vsnip#jumpable': [1]}

function! foresee#attach() abort
  call foresee#ghost#clear()
  augroup foresee_buffer
    autocmd! * <buffer>
  augroup END
  let menu_key = get(g:, 'foresee_menu_key', '<C-X><C-U>')
  if exists('b:foresee_root')
    unlet b:foresee_root
    silent! execute 'iunmap <buffer>' menu_key
  endif
  " Both editors take a .h file for C++.
  if !empty(&buftype) || !(&filetype ==# 'c' || &filetype ==# 'cpp' && expand('%:e') ==# 'h')
    return
  endif

  let b:foresee_root = foresee#project#root(expand('%:p:h'))
  execute 'inoremap <buffer>' menu_key '<Cmd>call <SID>ask("Menu")<CR>'
  augroup foresee_buffer
    autocmd TextChangedI <buffer> call s:follow_cursor()
    autocmd CursorMovedI <buffer> call s:forget_if_only_moved()
    " The mode and the cursor settle only after these events.
    autocmd InsertEnter,CompleteDone <buffer> call timer_start(0, {-> s:follow_cursor()})
    autocmd InsertLeavePre,BufLeave,CompleteChanged <buffer> call s:forget()
    " CTRL-C leaves Insert mode without the usual events.
    autocmd ModeChanged <buffer> if mode() !=# 'i' | call s:forget() | endif
  augroup END
  " Neovim's language server keeps its own copy.
  if !has('nvim')
    call foresee#original#Reset()
    autocmd foresee_buffer InsertEnter <buffer> call foresee#original#Age()
  endif
  " A system header that is only being read does not deserve a process.
  if s:enabled() && !&readonly
    call s:backend('Start', b:foresee_root)
  endif
endfunction

function! foresee#turn_on() abort
  let g:foresee_enabled = 1
  call s:backend('Stop')
  call foresee#program#forget_warnings()
  call foresee#attach()
endfunction

function! foresee#turn_off() abort
  let g:foresee_enabled = 0
  call s:forget()
  call s:backend('Stop')
endfunction

function! foresee#status() abort
  if !s:enabled()
    call foresee#on_status('off')
  elseif !exists('b:foresee_root')
    call foresee#on_status('on, but this is not a C buffer')
  else
    call s:backend('Status', b:foresee_root)
  endif
endfunction

" The backends answer through the next five functions.

function! foresee#on_ready() abort
  let s:asked_at = []
  call s:follow_cursor()
endfunction

function! foresee#on_status(state, note = '') abort
  let root = get(b:, 'foresee_root', '')
  echomsg 'foresee:' a:state .. (empty(root) || !s:enabled() ? '' : ' (' .. fnamemodify(root, ':~') .. ')') .. a:note
endfunction

function! foresee#on_health(health) abort
  let state = a:health.status !=# 'ok' ? a:health.status : a:health.indexing ? 'indexing' : 'ready'
  " A daemon of release 0.1.0 does not say.
  call foresee#on_status(state, ', ' .. get(a:health, 'model', 'unknown') .. ' model')
endfunction

function! foresee#on_ghost(position, text) abort
  if a:position ==# s:position() && s:ghost_is_welcome()
    call foresee#ghost#show(a:text)
  endif
endfunction

" Each suggestion has the `text`, the `column` in bytes where it starts, and a `note`.
function! foresee#on_menu(position, suggestions) abort
  if a:position !=# s:position() || mode() !=# 'i' || empty(a:suggestions)
    return
  endif
  call s:forget()
  " A menu has one start, so an entry that starts later repeats the text in between.
  let start = min(map(copy(a:suggestions), 'v:val.column'))
  " Without menuone a lone suggestion would go in unseen.
  let completeopt = &completeopt
  set completeopt+=menuone
  call complete(start, map(copy(a:suggestions), {_, suggestion -> {
        \ 'word': strpart(getline('.'), start - 1, suggestion.column - start) .. suggestion.text,
        \ 'abbr': suggestion.text, 'menu': suggestion.note}}))
  let &completeopt = completeopt
endfunction

" Both backends have Start, Stop, Status, Ghost and Menu.
function! s:backend(name, ...) abort
  if has('nvim')
    call luaeval('require("foresee.lsp")[_A[1]](unpack(_A[2]))', [tolower(a:name), a:000])
  else
    call call('foresee#daemon#' .. a:name, a:000)
  endif
endfunction

function! s:enabled() abort
  return get(g:, 'foresee_enabled', 1)
endfunction

function! s:position() abort
  return [bufnr(), b:changedtick, line('.'), col('.')]
endfunction

function! s:ghost_is_welcome() abort
  " A recorded <Tab> would not mean the same when it is replayed.
  if !s:enabled() || mode(1) !=# 'i' || pumvisible() || &paste || !empty(reg_recording())
    return 0
  endif
  for [name, arguments] in items(s:KEY_OWNERS)
    if exists('*' .. name) && call(name, arguments)
      return 0
    endif
  endfor
  return !(has('nvim') && luaeval('require("foresee.popups").any_open()'))
endfunction

" Where the last request was made. A second one there would displace it, and the first may be for the menu.
let s:asked_at = []

function! s:follow_cursor() abort
  if !exists('b:foresee_root') || !s:ghost_is_welcome()
    call s:forget()
  elseif s:asked_at !=# s:position()
    call s:ask('Ghost')
  endif
endfunction

" A ghost that followed the arrow keys would take CTRL-Right from someone who is moving by words.
function! s:forget_if_only_moved() abort
  if s:asked_at[:1] ==# [bufnr(), b:changedtick] && s:asked_at !=# s:position()
    call s:forget()
  endif
endfunction

function! s:forget() abort
  let s:asked_at = []
  call foresee#ghost#clear()
endfunction

function! s:ask(what) abort
  if s:enabled()
    let s:asked_at = s:position()
    call foresee#ghost#follow_typing()
    call s:backend(a:what, b:foresee_root, s:asked_at)
  endif
endfunction
