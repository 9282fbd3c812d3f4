-- Code lenses and inlay hints, which Neovim leaves off until asked.
local M = {}

-- Neovim 0.11 neither refreshes lenses as the text changes nor when the server asks.
local function refresh_lenses_by_hand(client, buffer)
  local function refresh()
    for attached in pairs(client.attached_buffers) do
      vim.lsp.codelens.refresh({ bufnr = attached })
    end
    return vim.NIL
  end
  client.handlers["workspace/codeLens/refresh"] = refresh
  vim.api.nvim_create_autocmd({ "BufEnter", "TextChanged", "InsertLeave" }, {
    group = vim.api.nvim_create_augroup("oclave.lenses." .. buffer, {}),
    buffer = buffer,
    callback = function()
      refresh()
    end,
  })
  refresh()
end

function M.attach(client, buffer)
  local settings = require("oclave.settings").get()
  if settings.lenses and vim.lsp.codelens.enable then
    vim.lsp.codelens.enable(true, { bufnr = buffer })
  elseif settings.lenses then
    refresh_lenses_by_hand(client, buffer)
  end
  if settings.hints then
    vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
  end
end

return M
