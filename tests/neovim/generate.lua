local session = require("session")

vim.cmd.edit("atm.puml")
vim.fn.search("@startuml withdraw")
vim.cmd("normal! zz")
session.expect("0 of 2 paths covered", session.lenses)
session.expect("Generate 2 tests", session.lenses)

vim.cmd("Oclave uncovered criteria=amp")
session.expect("withdraw/amp/b_at_most_amount", function()
  return vim.inspect(vim.fn.getqflist())
end)
vim.cmd.cclose()

vim.cmd("Oclave generate")
session.expect("2 of 2 paths covered", session.lenses)
session.expect("of withdraw", function()
  return vim.uv.fs_stat("atm.suite") and vim.fn.readblob("atm.suite") or ""
end)

vim.cmd("%substitute/alt b > amount/alt b > amout/")
session.expect("unknown-name at amout", session.diagnostics)

print("finished")
