local M = {}

--- Waits until `observe()` gives text that holds `expected`.
function M.expect(expected, observe)
  local is_seen = vim.wait(20000, function()
    return observe():find(expected, 1, true) ~= nil
  end, 10)
  assert(is_seen, ("expected %q in:\n%s"):format(expected, observe()))
end

--- The lenses as they are drawn in the current buffer.
function M.lenses()
  vim.cmd.redraw({ bang = true })
  local drawn = {}
  for _, mark in ipairs(vim.api.nvim_buf_get_extmarks(0, -1, 0, -1, { details = true })) do
    table.insert(drawn, { mark[4].virt_text, mark[4].virt_lines })
  end
  return vim.inspect(drawn)
end

function M.diagnostics()
  local lines = vim.tbl_map(function(found)
    return ("%s at %s"):format(found.code, vim.fn.getline(found.lnum + 1):sub(found.col + 1))
  end, vim.diagnostic.get(0))
  return table.concat(lines, "\n")
end

return M
