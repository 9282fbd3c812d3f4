local settings = require("oclave.settings").get()

---@type vim.lsp.Config
return {
  cmd = { settings.path, "lsp" },
  filetypes = { "plantuml", "ocl", "oclavesuite", settings.markdown and "markdown" or nil },
  root_markers = { "oclave.toml", ".git" },
  on_attach = function(client, buffer)
    require("oclave.annotations").attach(client, buffer)
  end,
  commands = {
    ["oclave.generate"] = function(command)
      require("oclave.generate").run(command.arguments[1])
    end,
    ["oclave.showPath"] = function(command)
      require("oclave.commands").list_path(command.arguments[1])
    end,
  },
}
