" Finds the foresee program, and tells the user once about each thing that is wrong with it.

let s:CHECKOUT_PROGRAM = fnamemodify(resolve(expand('<sfile>:p')), ':h:h:h:h:h') .. '/build/foresee'

let s:warned = {}

" The command line for these arguments; empty, after a warning, when there is no program.
function! foresee#program#command(arguments) abort
  let candidates = exists('g:foresee_program') ? [expand(g:foresee_program)] : ['foresee', s:CHECKOUT_PROGRAM]
  for program in candidates
    if executable(program)
      return [program] + a:arguments + get(g:, 'foresee_arguments', [])
    endif
  endfor
  call foresee#program#warn('program not found; build it with ./run, or set g:foresee_program')
  return []
endfunction

function! foresee#program#warn(message) abort
  if !has_key(s:warned, a:message)
    let s:warned[a:message] = 1
    " Later, or the message about the file being opened would cover it or ask for a key.
    call timer_start(0, {-> s:echo_warning(a:message)})
  endif
endfunction

function! foresee#program#forget_warnings() abort
  let s:warned = {}
endfunction

function! s:echo_warning(message) abort
  redraw
  echohl WarningMsg
  " A message that wraps would stop typing at a hit-enter prompt.
  echomsg strcharpart('foresee: ' .. a:message, 0, &columns - 1)
  echohl None
endfunction
