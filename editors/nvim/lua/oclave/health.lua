local M = {}

local function check_program(path)
  if vim.fn.executable(path) == 0 then
    return vim.health.error(
      ("%s is not an executable"):format(path),
      "Install oclave, or set vim.g.oclave = { path = '/path/to/oclave' }."
    )
  end
  local version = vim.system({ path, "--version" }, { text = true }):wait()
  if version.code == 0 then
    vim.health.ok(("%s at %s"):format(vim.trim(version.stdout), vim.fn.exepath(path)))
  else
    vim.health.error(("%s does not start: %s"):format(path, version.stderr), "Install it again.")
  end
end

function M.check()
  vim.health.start("oclave")
  check_program(vim.lsp.config.oclave.cmd[1])
  local clients = vim.lsp.get_clients({ name = "oclave" })
  for _, client in ipairs(clients) do
    vim.health.ok(("running for %s"):format(client.root_dir or "files outside any project"))
  end
  if #clients == 0 then
    vim.health.info("The server is not running. It starts with a .puml, .ocl or .suite file.")
  end
end

return M
