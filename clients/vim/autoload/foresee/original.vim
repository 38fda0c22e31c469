vim9script
# A copy of the buffer from some minutes and saves ago, from which the daemon learns the latest edits.

# Of two copies, the newer becomes the original once it is this old.
g:foresee#original#seconds = get(g:, 'foresee#original#seconds', 300)

export def Reset()
  const lines = getline(1, '$')
  b:foresee_copies = {original: lines, newer: lines, time: localtime()}
enddef

# Call it between edits, so that no copy holds half a line.
export def Age()
  if localtime() - b:foresee_copies.time >= g:foresee#original#seconds
    b:foresee_copies = {original: b:foresee_copies.newer, newer: getline(1, '$'), time: localtime()}
  endif
enddef

# What stood where these lines are now, if those outside them have not changed.
export def Stretch(first: number, last: number): string
  const lines: list<string> = b:foresee_copies.original
  return lines->slice(first - 1, max([0, len(lines) - (line('$') - last)]))->join("\n") .. "\n"
enddef
