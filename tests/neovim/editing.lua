local session = require("session")

local function text()
  return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, false), "\n")
end

vim.cmd.edit("atm.puml")
vim.fn.search("@startuml withdraw")
vim.cmd("normal! zz")
session.expect("uncovered", function()
  return vim.inspect(vim.lsp.inlay_hint.get({ bufnr = 0 }))
end)

vim.cmd("%substitute/alt b > amount/alt b > amount + fee/")
session.expect("unknown-name at fee", session.diagnostics)
vim.lsp.buf.code_action({
  apply = true,
  filter = function(action)
    return vim.startswith(action.title, "Declare attribute")
  end,
})
session.expect("  fee : Integer\n}", text)

vim.fn.append(vim.fn.search("^else"), "  atm -> a : getB")
vim.cmd("normal! j")
-- The menu exists in insert mode only.
vim.keymap.set("i", "<F2>", function()
  vim.lsp.completion.get()
  session.expect("getBalance", function()
    return vim.inspect(vim.fn.complete_info({ "items" }).items)
  end)
end)
vim.o.completeopt = "menuone"
vim.lsp.completion.enable(true, vim.lsp.get_clients()[1].id, 0)
vim.api.nvim_feedkeys(vim.keycode("A<F2><C-y><Esc>"), "x", false)
session.expect("else\n  atm -> a : getBalance()\n", text)

vim.fn.search("getBalance", "b")
vim.lsp.buf.rename("funds")
session.expect("context Account::funds() : Integer", text)
assert(not text():find("getBalance"), text())
vim.cmd.write()

vim.fn.search("@startuml withdraw")
vim.cmd("normal! zz")
vim.cmd("Oclave generate")
session.expect("2 of 2 paths covered", session.lenses)
vim.cmd("Oclave suite")
session.expect("Show path", session.lenses)
local test = vim.fn.getline(1):match("^test (%S+)")
vim.lsp.get_clients()[1]:exec_cmd({ command = "oclave.showPath", arguments = { { test = test } } })
session.expect("withdraw(amount)", function()
  return vim.inspect(vim.fn.getqflist())
end)

print("finished")
