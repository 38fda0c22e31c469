" Neural code completion for C, in Vim 9 and Neovim. Both share everything but the way to the program.

if exists('g:loaded_foresee')
  finish
endif
let g:loaded_foresee = 1

if !has('nvim-0.11') && (has('nvim') || !has('patch-9.0.0810'))
  echomsg 'foresee needs Vim 9.0.0810 or Neovim 0.11, or later'
  finish
endif

highlight default ForeseeGhost ctermfg=244 guifg=#808080

command! ForeseeOn call foresee#turn_on()
command! ForeseeOff call foresee#turn_off()
command! ForeseeStatus call foresee#status()

augroup foresee
  autocmd!
  autocmd FileType * if &filetype =~# '^c\%(pp\)\=$' || exists('b:foresee_root') | call foresee#attach() | endif
augroup END
