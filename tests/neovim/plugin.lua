local session = require("session")

local function expect_highlight(group, pattern)
  local position = vim.fn.searchpos(pattern, "cw")
  local found = vim.fn.synIDattr(vim.fn.synID(position[1], position[2], 1), "name")
  assert(found == group, ("%s is highlighted as %q, not %s"):format(pattern, found, group))
end

local function expect_completion(line, expected)
  session.expect(expected, function()
    return table.concat(vim.fn.getcompletion(line, "cmdline"), " ")
  end)
end

vim.cmd.edit("atm.puml")
expect_highlight("plantumlKeyword", "class ATM")
expect_highlight("oclClause", "inv solvent")
expect_highlight("oclClause", "pre: amount")
expect_highlight("plantumlDirective", "'@context")
expect_highlight("plantumlArrow", "-> atm : withdraw")
expect_highlight("plantumlControl", "alt b")

expect_completion("Oclave ge", "generate")
expect_completion("Oclave generate d", "diagram=")
expect_completion("Oclave generate diagram=w", "diagram=withdraw")
expect_completion("Oclave generate criteria=eml,am", "criteria=eml,amp")
expect_completion("Oclave generate emit=py", "emit=pytest")
assert(vim.lsp.inlay_hint.is_enabled({ bufnr = 0 }), "hints are off")

local first = vim.lsp.get_clients({ name = "oclave" })[1]
vim.cmd("Oclave restart")
session.expect("another", function()
  local client = vim.lsp.get_clients({ name = "oclave", bufnr = 0 })[1]
  return client and client.id ~= first.id and "another" or "the same"
end)

vim.cmd("Oclave suite")
assert(vim.bo.filetype == "oclavesuite" and vim.bo.commentstring == "-- %s", vim.bo.filetype)

vim.cmd.help(":Oclave")
vim.cmd.checkhealth("oclave")
session.expect("OK oclave ", function()
  return table.concat(vim.fn.getline(1, "$"), "\n")
end)

print("finished")
