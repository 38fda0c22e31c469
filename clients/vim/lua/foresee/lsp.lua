-- Neovim's backend: one `foresee lsp` for each project.
local M = {}

--- Client ids by root. A server that died keeps its entry, so a broken one is not started again on each key.
---@type table<string, integer|false>
local client_ids = {}

--- Cancels the last request, whose answer a newer one makes stale.
---@type fun()?
local cancel_last

---@param root string
---@return integer|false
local function start_client(root)
  local is_quiet = vim.g.foresee_comments == false or vim.g.foresee_comments == 0
  local command = vim.fn['foresee#program#command'](is_quiet and { 'lsp', '--no-comments' } or { 'lsp' })
  return #command > 0 and vim.lsp.start({
    name = 'foresee',
    cmd = command,
    root_dir = root ~= '' and root or nil,
    on_init = function(client)
      -- Hidden from completion plugins, which would double clangd's menu. This module asks all the same.
      client.server_capabilities.completionProvider = nil
      client.server_capabilities.inlineCompletionProvider = nil
    end,
    on_attach = vim.schedule_wrap(function() vim.fn['foresee#on_ready']() end),
  }, { attach = false, reuse_client = function() return false end }) or false
end

---@param root string
---@return vim.lsp.Client?
local function client_of(root)
  return client_ids[root] and vim.lsp.get_client_by_id(client_ids[root]) or nil
end

---@param root string
function M.start(root)
  if client_ids[root] == nil then
    client_ids[root] = start_client(root)
  end
  local client = client_of(root)
  if client and not vim.lsp.buf_is_attached(0, client.id) then
    vim.lsp.buf_attach_client(0, client.id)
  end
end

function M.stop()
  for root in pairs(client_ids) do
    local client = client_of(root)
    if client then
      client:stop()
    end
  end
  client_ids = {}
end

---@param root string
function M.status(root)
  local client = client_of(root)
  if not (client and client.initialized) then
    return vim.fn['foresee#on_status'](client and 'starting' or 'not running')
  end
  client:request('foresee/status', { textDocument = vim.lsp.util.make_text_document_params(0) }, function(failure, health)
    if failure then
      return vim.fn['foresee#on_status'](failure.message)
    end
    vim.fn['foresee#on_health'](health)
  end)
end

--- Asks at the cursor. `on_items` also gets a function that gives a range's start as a column in bytes, from 1.
---@param root string
---@param method string
---@param on_items fun(items: table[], start_column: fun(range: lsp.Range): integer)
local function request(root, method, on_items)
  M.start(root)
  local client = client_of(root)
  if not (client and client.initialized) then
    return
  end
  if cancel_last then
    cancel_last()
  end
  local line = vim.api.nvim_get_current_line()
  local params = vim.lsp.util.make_position_params(0, client.offset_encoding)
  params.context = { triggerKind = 1 }
  local _, id = client:request(method, params, function(_, result)
    on_items(result and result.items or {}, function(range)
      return vim.str_byteindex(line, client.offset_encoding, range.start.character, false) + 1
    end)
  end, vim.api.nvim_get_current_buf()) -- With 0 for the buffer, pending edits would not be sent first.
  cancel_last = function()
    if id and client.requests[id] then
      client:cancel_request(id)
    end
  end
end

---@param root string
---@param position integer[]
function M.ghost(root, position)
  local cursor_column = vim.fn.col('.')
  request(root, 'textDocument/inlineCompletion', function(items, start_column)
    local item = items[1] or { insertText = '' }
    local typed_length = item.range and cursor_column - start_column(item.range) or 0
    local text = item.insertText:sub(typed_length + 1):gsub('\r\n?', '\n')
    vim.fn['foresee#on_ghost'](position, text)
  end)
end

---@param root string
---@param position integer[]
function M.menu(root, position)
  request(root, 'textDocument/completion', function(items, start_column)
    vim.fn['foresee#on_menu'](position, vim.tbl_map(function(item)
      local note = vim.trim((vim.tbl_get(item, 'labelDetails', 'description') or '') .. ' ' .. (item.detail or ''))
      return { text = item.textEdit.newText, column = start_column(item.textEdit.range), note = note }
    end, items))
  end)
end

return M
