" Finds the folder to index for a file.

let s:BUILD_MARKERS = ['.foresee', '.foreseeignore', 'compile_commands.json', 'compile_flags.txt']

" The checkout that holds `folder`, else the nearest marked folder, else `folder`. Empty for home and what is above it.
function! foresee#project#root(folder) abort
  let folders = s:folders_below_home(resolve(a:folder))
  let checkouts = filter(copy(folders), {_, folder -> s:is_checkout(folder)})
  let marked = filter(copy(folders), {_, folder -> s:holds_any(folder, s:BUILD_MARKERS)})
  return get(checkouts + marked + filter(folders[:0], 'isdirectory(v:val)'), 0, '')
endfunction

function! s:folders_below_home(folder) abort
  let is_too_high = a:folder !~# '^/.' || stridx(resolve(expand('~')) .. '/', a:folder .. '/') == 0
  return is_too_high ? [] : [a:folder] + s:folders_below_home(fnamemodify(a:folder, ':h'))
endfunction

" A submodule's .git is a file that points into its superproject's modules folder.
function! s:is_checkout(folder) abort
  let git = a:folder .. '/.git'
  return filereadable(git) ? join(readfile(git, '', 1)) !~# '/modules/' : s:holds_any(a:folder, ['.git', '.hg', '.svn'])
endfunction

function! s:holds_any(folder, names) abort
  return !empty(filter(copy(a:names), {_, name -> !empty(getftype(a:folder .. '/' .. name))}))
endfunction
