local M = {}

function M.complain(message)
  vim.notify("oclave: " .. message, vim.log.levels.ERROR)
end

--- Runs one of the server's commands on the current buffer, and passes on its result.
function M.execute(command, argument, on_result)
  local client = vim.lsp.get_clients({ name = "oclave", bufnr = 0 })[1]
  if not client then
    return M.complain("the server is not attached to this buffer; see :checkhealth oclave")
  end
  local arguments = { vim.tbl_extend("keep", argument, { uri = vim.uri_from_bufnr(0) }) }
  local parameters = { command = command, arguments = arguments }
  client:request("workspace/executeCommand", parameters, function(failure, result)
    if failure then
      M.complain(failure.message)
    else
      on_result(result)
    end
  end, 0)
end

return M
