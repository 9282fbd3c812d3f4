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

-- Longer than Neovim's own wait after an edit, so that typing causes no flicker.
local SETTLING_MS = 300

local function describe(lenses)
  local lines = vim.tbl_map(function(lens)
    return lens.range.start.line .. " " .. lens.command.title
  end, lenses)
  table.sort(lines)
  return lines
end

local function redraw_if_outdated(client, buffer)
  local filter = { bufnr = buffer, client_id = client.id }
  local parameters = { textDocument = { uri = vim.uri_from_bufnr(buffer) } }
  client:request("textDocument/codeLens", parameters, function(_, fresh)
    if
      not (fresh and vim.api.nvim_buf_is_loaded(buffer) and vim.lsp.codelens.is_enabled(filter))
    then
      return
    end
    local shown = vim.tbl_map(function(item)
      return item.lens
    end, vim.lsp.codelens.get(filter))
    if not vim.deep_equal(describe(shown), describe(fresh)) then
      vim.lsp.codelens.enable(false, { bufnr = buffer })
      vim.lsp.codelens.enable(true, { bufnr = buffer })
    end
  end, buffer)
end

-- Neovim 0.12 ignores the server's request to refresh the lenses of a buffer that was ever edited.
local function follow_refresh_requests(client)
  local requests = 0
  client.handlers["workspace/codeLens/refresh"] = function()
    requests = requests + 1
    local own = requests
    vim.defer_fn(function()
      for buffer in pairs(own == requests and client.attached_buffers or {}) do
        redraw_if_outdated(client, buffer)
      end
    end, SETTLING_MS)
    return vim.NIL
  end
end

-- Lenses hold the coverage, and Neovim's default colour for them is barely legible.
local function make_lenses_legible(buffer)
  if vim.api.nvim_get_hl(0, { name = "LspCodeLens" }).link ~= "NonText" then
    return
  end
  for _, window in ipairs(vim.fn.win_findbuf(buffer)) do
    if vim.wo[window].winhighlight == "" then
      vim.wo[window][0].winhighlight = "LspCodeLens:Comment,LspInlayHint:Comment"
    end
  end
end

function M.attach(client, buffer)
  make_lenses_legible(buffer)
  local settings = require("oclave.settings").get()
  if settings.lenses and vim.lsp.codelens.enable then
    vim.lsp.codelens.enable(true, { bufnr = buffer })
    follow_refresh_requests(client)
  elseif settings.lenses then
    refresh_lenses_by_hand(client, buffer)
  end
  if settings.hints then
    vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
  end
end

return M
