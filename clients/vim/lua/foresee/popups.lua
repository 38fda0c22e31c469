-- Whether a Neovim completion popup or snippet is open, and so needs the keys that would take a ghost.
local M = {}

--- Plugins by module, and the function of each that tells.
local PLUGIN_CHECKS = { cmp = 'visible', ['blink.cmp'] = 'is_menu_visible', luasnip = 'locally_jumpable' }

---@return boolean
function M.any_open()
  for name, check in pairs(PLUGIN_CHECKS) do
    local plugin = package.loaded[name]
    if type(plugin) == 'table' and plugin[check] and plugin[check](1) then
      return true
    end
  end
  return vim.snippet.active()
end

return M
