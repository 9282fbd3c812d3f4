-- Loads the repository as a plugin manager would.
local here = vim.fs.dirname(debug.getinfo(1, "S").source:sub(2))
vim.opt.runtimepath:prepend(vim.fs.dirname(vim.fs.dirname(here)))
package.path = here .. "/?.lua;" .. package.path
vim.g.oclave = { path = vim.env.OCLAVE }
