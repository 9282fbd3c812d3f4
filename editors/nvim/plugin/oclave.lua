if vim.g.loaded_oclave then
  return
end
vim.g.loaded_oclave = true

if vim.fn.has("nvim-0.11") == 0 then
  vim.notify("oclave needs Neovim 0.11 or later", vim.log.levels.ERROR)
  return
end

vim.filetype.add({
  extension = {
    puml = "plantuml",
    plantuml = "plantuml",
    pu = "plantuml",
    iuml = "plantuml",
    wsd = "plantuml",
    ocl = "ocl",
    suite = "oclavesuite",
  },
})

vim.api.nvim_create_user_command("Oclave", function(call)
  require("oclave.commands").run(call.fargs)
end, {
  nargs = "+",
  desc = "Generate tests, list uncovered paths or draw a graph",
  complete = function(word, line, position)
    return require("oclave.commands").complete(word, line:sub(1, position))
  end,
})

if require("oclave.settings").get().autostart then
  vim.lsp.enable("oclave")
end
