local M = {}

local defaults = { path = "oclave", autostart = true, lenses = true, hints = true, markdown = true }

--- The defaults, overridden by `vim.g.oclave`.
function M.get()
  return vim.tbl_extend("force", defaults, vim.g.oclave or {})
end

return M
