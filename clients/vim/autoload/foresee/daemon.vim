vim9script
# Vim's backend: one `foresee serve` for each project, or the daemon at g:foresee_url.

import autoload './http.vim'
import autoload './original.vim'

# Sending a huge file whole would cost more than a key may.
const LINES_ABOVE = 10000
const LINES_BELOW = 2000

# By root: the `job`, its last `log` line, and once it listens the `client`.
var daemons: dict<dict<any>> = {}

export def Start(root: string)
  if daemons->has_key(root)
    return
  endif
  if exists('g:foresee_url')
    daemons[root] = {client: http.NewClient(g:foresee_url, get(g:, 'foresee_token', ''))}
    return
  endif
  final daemon: dict<any> = {log: ''}
  daemons[root] = daemon
  const project = root == '' ? [] : ['--project', root]
  const command: list<string> = foresee#program#command(['serve', '--port', '0'] + project)
  if empty(command)
    return
  endif
  const token = readblob('/dev/urandom', 0, 16)->string()->substitute('^0z\|\.', '', 'g')
  daemon.job = job_start(command, {
    env: {FORESEE_TOKEN: token, TERM: 'dumb'},
    # The terminal hangs up, and so ends the daemon, even if Vim is killed.
    pty: true,
    callback: (_, line) => OnOutput(daemon, trim(line), token),
    close_cb: (_) => OnExit(daemon),
  })
enddef

export def Stop()
  for daemon in values(daemons)
    if daemon->has_key('client')
      http.Close(daemon.client)
    endif
    if daemon->has_key('job')
      job_stop(remove(daemon, 'job'))
    endif
  endfor
  daemons = {}
enddef

export def Status(root: string)
  const daemon = get(daemons, root, {})
  if daemon->has_key('client')
    http.Request(daemon.client, 'GET /health', '', (health) => foresee#on_health(health))
  else
    foresee#on_status(daemon->has_key('job') ? 'starting' : 'not running')
  endif
enddef

export def Ghost(root: string, position: list<number>)
  Complete(root, {ghost: true, limit: 1}, (answer) => foresee#on_ghost(position, get(answer, 'ghost', {text: ''}).text))
enddef

export def Menu(root: string, position: list<number>)
  const column = col('.')
  Complete(root, {},
    (answer) => foresee#on_menu(position, answer.suggestions->mapnew((_, item) => MenuEntry(item, column))))
enddef

def MenuEntry(suggestion: dict<any>, cursor_column: number): dict<any>
  const note = [get(suggestion, 'role', ''), get(suggestion, 'detail', '')]->filter((_, part) => !empty(part))->join()
  return {text: suggestion.text, column: cursor_column - strlen(suggestion.typed), note: note}
enddef

def Complete(root: string, options: dict<any>, OnAnswer: func)
  Start(root)
  if !daemons[root]->has_key('client')
    return
  endif
  const row = line('.')
  const [first, last] = [max([1, row - LINES_ABOVE]), min([line('$'), row + LINES_BELOW])]
  const above = getline(first, row - 1) + [strpart(getline(row), 0, col('.') - 1)]
  const below = [strpart(getline(row), col('.') - 1)] + getline(row + 1, last)
  const request = {
    prefix: join(above, "\n"),
    suffix: join(below, "\n") .. "\n",
    original: original.Stretch(first, last),
    path: resolve(expand('%:p')),
    comments: !!get(g:, 'foresee_comments', true),
  }
  http.Request(daemons[root].client, 'POST /complete', json_encode(extendnew(request, options)), OnAnswer)
enddef

def OnOutput(daemon: dict<any>, line: string, token: string)
  daemon.log = line
  const url = matchstr(line, '^listening on \zs.*')
  if url != ''
    daemon.client = http.NewClient(url, token)
    foresee#on_ready()
  endif
enddef

# A daemon that died stays down until :ForeseeOn, so a broken one is not started again on each key.
def OnExit(daemon: dict<any>)
  if daemon->has_key('job')
    foresee#program#warn('stopped (:ForeseeOn restarts it): ' .. daemon.log)
    filter(daemon, (_, _) => false)
  endif
enddef
