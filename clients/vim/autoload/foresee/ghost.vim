" Draws the ghost and owns its keys. They are mapped only while it shows, so otherwise they do what they did before.

" How much of the ghost each key takes.
let s:AMOUNTS = {
      \ 'ghost': '.*',
      \ 'line': '\v^\n*.{-}\ze(\n|$)',
      \ 'token': '\v^\_s*(\w+|"(\\.|[^"\\])*"|[-+<>=!&|]+|.)'}

" The `text`, the `line` and the text `before` the cursor where it shows, and the `shadowed` mapping of each key.
let s:ghost = {}

if has('nvim')
  let s:namespace = nvim_create_namespace('foresee')
else
  call prop_type_add('foresee', {'highlight': 'ForeseeGhost'})
endif

function! foresee#ghost#show(text) abort
  call foresee#ghost#clear()
  if empty(a:text)
    return
  endif
  let s:ghost = {'text': a:text, 'line': line('.'), 'before': s:text_before_cursor(), 'shadowed': {}}
  call s:map_key(get(g:, 'foresee_accept_key', '<Tab>'), 'ghost')
  call s:map_key(get(g:, 'foresee_accept_line_key', '<C-Down>'), 'line')
  call s:map_key(get(g:, 'foresee_accept_token_key', '<C-Right>'), 'token')
  let [first; later] = split(a:text, "\n", 1)
  call s:draw(s:without_tabs(first, s:ghost.before), map(later, {_, line -> s:without_tabs(line, '')}))
endfunction

function! s:draw(first, later) abort
  if has('nvim')
    call nvim_buf_set_extmark(0, s:namespace, line('.') - 1, col('.') - 1, {
          \ 'virt_text': [[a:first, 'ForeseeGhost']], 'virt_text_pos': 'inline', 'hl_mode': 'combine',
          \ 'virt_lines': map(copy(a:later), {_, line -> [[line, 'ForeseeGhost']]})})
    return
  endif
  " Vim ignores an empty text.
  call prop_add(line('.'), col('.'), {'type': 'foresee', 'text': empty(a:first) ? ' ' : a:first})
  for line in a:later
    call prop_add(line('.'), 0, {'type': 'foresee', 'text': empty(line) ? ' ' : line, 'text_align': 'below'})
  endfor
endfunction

" Virtual text knows no tab stops. `before` is what stands to its left.
function! s:without_tabs(text, before) abort
  let [shown; parts] = split(a:text, "\t", 1)
  for part in parts
    let shown ..= repeat(' ', strdisplaywidth("\t", strdisplaywidth(a:before .. shown))) .. part
  endfor
  return shown
endfunction

function! foresee#ghost#clear() abort
  if empty(s:ghost)
    return
  endif
  if has('nvim')
    call nvim_buf_clear_namespace(0, s:namespace, 0, -1)
  else
    call prop_remove({'type': 'foresee', 'all': 1})
  endif
  for [key, mapping] in items(s:ghost.shadowed)
    " Another plugin may have taken the key meanwhile.
    if maparg(key, 'i') =~# '<SNR>\d\+_accept('
      execute 'iunmap <buffer>' key
      if get(mapping, 'buffer')
        call mapset('i', 0, mapping)
      endif
    endif
  endfor
  let s:ghost = {}
endfunction

" Keeps the rest of a ghost whose start was just typed, so that it does not flicker until the next answer.
function! foresee#ghost#follow_typing() abort
  call foresee#ghost#show(s:untyped_rest())
endfunction

function! s:text_before_cursor() abort
  return strpart(getline('.'), 0, col('.') - 1)
endfunction

function! s:untyped_rest() abort
  if empty(s:ghost) || s:ghost.line > line('.')
    return ''
  endif
  let before = join(getline(s:ghost.line, line('.') - 1) + [s:text_before_cursor()], "\n")
  let predicted = s:ghost.before .. s:ghost.text
  return len(before) >= len(s:ghost.before) && stridx(predicted, before) == 0 ? strpart(predicted, len(before)) : ''
endfunction

function! s:map_key(key, amount) abort
  let s:ghost.shadowed[a:key] = maparg(a:key, 'i', 0, 1)
  let spelled = substitute(string(a:key), '<', '<lt>', 'g')
  execute printf('inoremap <buffer> <nowait> %s <Cmd>call <SID>accept(%s, "%s")<CR>', a:key, spelled, a:amount)
endfunction

" The text goes in as typed keys, which keeps undo and `.` working.
function! s:accept(key, amount) abort
  " Keys that arrive in a burst fire no events, so the ghost may be out of date.
  let rest = pumvisible() ? '' : s:untyped_rest()
  if empty(rest)
    call foresee#ghost#clear()
    call feedkeys(eval('"' .. escape(a:key, '\"<') .. '"'), 'im')
  else
    call feedkeys(s:keys_for(matchstr(rest, s:AMOUNTS[a:amount])), 'in')
  endif
endfunction

function! s:keys_for(text) abort
  let [first; later] = map(split(a:text, "\n", 1), {_, line -> substitute(line, '[[:cntrl:]]', "\<C-V>&", 'g')})
  if empty(later)
    return first
  endif
  " Later lines bring their own indentation. 'paste' keeps the editor from adding to it now, and 0 CTRL-D does for `.`.
  return first .. "\<Cmd>set paste\<CR>" .. join([''] + later, "\<CR>0\<C-D>") .. "\<Cmd>set nopaste\<CR>"
endfunction
