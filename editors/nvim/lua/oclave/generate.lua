local M = {}

local function unsaved_buffers()
  local unsaved = {}
  for _, buffer in ipairs(vim.fn.getbufinfo({ bufmodified = 1 })) do
    unsaved[buffer.bufnr] = true
  end
  return unsaved
end

--- Generates tests, and writes each changed file unless it held unsaved edits of the user's.
function M.run(argument)
  local unsaved = unsaved_buffers()
  require("oclave.server").execute("oclave.generate", argument, function(result)
    for _, uri in ipairs(result.files) do
      local buffer = vim.uri_to_bufnr(uri)
      if not unsaved[buffer] then
        vim.api.nvim_buf_call(buffer, function()
          vim.cmd("silent update")
        end)
      end
    end
  end)
end

return M
