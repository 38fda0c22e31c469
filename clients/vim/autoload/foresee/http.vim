vim9script
# JSON over one HTTP connection that stays open. One request is under way at a time, and only the newest one waits.

const CONNECT_TIMEOUT_MS = 100
const ANSWER_TIMEOUT_S = 5
const RECONNECT_DELAY_S = 10

export def NewClient(url: string, token: string): dict<any>
  const parts = matchlist(url, '\v^http://(\[.*\]|[^/:]+)%(:(\d+))?(.{-})/?$')
  const [host, port, base] = parts[1 : 3] ?? ['', '', '']
  # An empty address fails to connect, and so is reported like any other bad one.
  const address = host == '' ? '' : host .. ':' .. (port ?? '80')
  return {url: url, address: address, base: base, token: token, sent: {}, waiting: {}, retry_at: 0}
enddef

# `route` is a method and a path. OnAnswer gets the decoded body of a successful reply.
export def Request(client: dict<any>, route: string, body: string, OnAnswer: func)
  client.waiting = {route: route, body: body, OnAnswer: OnAnswer}
  if !empty(client.sent) && localtime() - client.sent.time > ANSWER_TIMEOUT_S
    Close(client)
  endif
  SendWaiting(client)
enddef

export def Close(client: dict<any>)
  if client->has_key('channel')
    silent! ch_close(remove(client, 'channel'))
  endif
  client.sent = {}
enddef

def SendWaiting(client: dict<any>)
  if empty(client.waiting) || !empty(client.sent)
    return
  endif
  const reused = client->has_key('channel') && ch_status(client.channel) == 'open'
  if !reused && !Connect(client)
    return
  endif
  client.sent = extend(client.waiting, {time: localtime(), reused: reused, reply: ''})
  client.waiting = {}
  const [method, path] = split(client.sent.route)
  const head = [
    $'{method} {client.base}{path} HTTP/1.1',
    $'Host: {client.address}',
    'Content-Type: application/json',
    $'Content-Length: {strlen(client.sent.body)}',
  ] + (client.token == '' ? [] : [$'Authorization: Bearer {client.token}'])
  silent! ch_sendraw(client.channel, join(head, "\r\n") .. "\r\n\r\n" .. client.sent.body)
enddef

# Vim cannot connect in the background, so a host that does not answer is tried only now and then.
def Connect(client: dict<any>): bool
  Close(client)
  if localtime() < client.retry_at
    return false
  endif
  silent! client.channel = ch_open(client.address, {
    mode: 'raw',
    noblock: true,
    waittime: CONNECT_TIMEOUT_MS,
    callback: (_, bytes) => OnBytes(client, bytes),
    close_cb: (_) => OnClose(client),
  })
  if client->has_key('channel') && ch_status(client.channel) == 'open'
    return true
  endif
  client.retry_at = localtime() + RECONNECT_DELAY_S
  foresee#program#warn('cannot reach ' .. client.url)
  return false
enddef

def OnBytes(client: dict<any>, bytes: string)
  final request: dict<any> = client.sent
  if empty(request)
    return
  endif
  request.reply ..= bytes
  const head_length = stridx(request.reply, "\r\n\r\n")
  const head = strpart(request.reply, 0, head_length)
  const body = strpart(request.reply, head_length + 4)
  if head_length < 0 || strlen(body) < str2nr(matchstr(head, '\c\nContent-Length: *\zs\d\+'))
    return
  endif
  client.sent = {}
  if head =~? '\nConnection: *close'
    Close(client)
  endif
  SendWaiting(client)
  if head =~ '^\S\+ 200' && body =~ '^{'
    call(request.OnAnswer, [json_decode(body)])
  else
    foresee#program#warn(matchstr(body, '"message": *"\zs\%(\\.\|[^"]\)*') ?? matchstr(head, '^[^\r]*'))
  endif
enddef

# The daemon closes an idle connection, and may do so just as a request goes out.
def OnClose(client: dict<any>)
  if empty(client.waiting) && get(client.sent, 'reused', false)
    client.waiting = client.sent
  endif
  Close(client)
  SendWaiting(client)
enddef
