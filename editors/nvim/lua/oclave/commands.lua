-- The subcommands of :Oclave.
local server = require("oclave.server")

local M = {}

--- The criteria and targets that the running server offers.
local function offered(key)
  local client = vim.lsp.get_clients({ name = "oclave" })[1]
  return client and vim.tbl_get(client.server_capabilities, "experimental", "oclave", key) or {}
end

local function list_uncovered(argument)
  local buffer = vim.api.nvim_get_current_buf()
  server.execute("oclave.coverage", argument, function(report)
    local items = {}
    for _, obligation in ipairs(report.obligations) do
      if obligation.status == "uncovered" then
        local text = ("%s: %s"):format(obligation.id, obligation.description)
        table.insert(items, { bufnr = buffer, lnum = obligation.line, text = text })
      end
    end
    vim.fn.setqflist({}, " ", { title = "oclave: uncovered", items = items })
    vim.cmd.cwindow()
    if #items == 0 then
      vim.notify("oclave: nothing is left to cover")
    end
  end)
end

--- Puts the steps of a test into the quickfix list.
function M.list_path(argument)
  server.execute("oclave.showPath", argument, function(run)
    local items = vim.tbl_map(function(step)
      local file, line = vim.uri_to_fname(step.location.uri), step.location.range.start.line + 1
      return { filename = file, lnum = line, text = step.label }
    end, run.path)
    vim.fn.setqflist({}, " ", { title = "oclave: " .. argument.test, items = items })
    vim.cmd.cwindow()
  end)
end

local function open_graph(argument)
  argument.line = vim.fn.line(".") - 1
  server.execute("oclave.graph", argument, function(drawing)
    local path = vim.fn.tempname() .. ".svg"
    vim.fn.writefile(vim.split(drawing, "\n"), path)
    local _, failure = vim.ui.open(path)
    if failure then
      server.complain(("%s; the graph is in %s"):format(failure, path))
    end
  end)
end

local function open_suite()
  local path = vim.fn.expand("%:p:r") .. ".suite"
  vim.cmd.split(vim.fn.fnameescape(path))
end

local function restart()
  for _, client in ipairs(vim.lsp.get_clients({ name = "oclave" })) do
    local buffers = vim.tbl_keys(client.attached_buffers)
    client:stop(true)
    for _, buffer in ipairs(buffers) do
      vim.lsp.start(client.config, { bufnr = buffer })
    end
  end
end

local subcommands = {
  generate = { run = require("oclave.generate").run, options = { "criteria", "diagram", "emit" } },
  uncovered = { run = list_uncovered, options = { "criteria", "diagram" } },
  graph = { run = open_graph, options = { "diagram", "kind" } },
  suite = { run = open_suite, options = {} },
  restart = { run = restart, options = {} },
}

local function subcommand_names()
  return vim.fn.sort(vim.tbl_keys(subcommands))
end

local function diagram_names()
  local names = {}
  for _, line in ipairs(vim.api.nvim_buf_get_lines(0, 0, -1, false)) do
    names[#names + 1] = line:match("^%s*@startuml%s+(%S+)")
  end
  return names
end

function M.run(words)
  local subcommand = subcommands[words[1]]
  if not subcommand then
    local known = table.concat(subcommand_names(), ", ")
    return server.complain(("no subcommand %s; use one of %s"):format(words[1], known))
  end
  local argument = {}
  for _, word in ipairs(vim.list_slice(words, 2)) do
    local option, value = word:match("^(%a+)=(.+)$")
    if not vim.list_contains(subcommand.options, option) then
      return server.complain(("%s does not take %s; see :help :Oclave"):format(words[1], word))
    end
    argument[option] = option == "criteria" and vim.split(value, ",") or value
  end
  subcommand.run(argument)
end

local function candidates(word, line)
  local name = line:match("Oclave%s+(%S+)%s")
  if not name then
    return subcommand_names()
  end
  local option = word:match("^(%a+)=")
  if not option then
    return vim.tbl_map(function(known)
      return known .. "="
    end, subcommands[name] and subcommands[name].options or {})
  end
  local typed = word:match("^.*[=,]")
  local own = { diagram = diagram_names(), kind = { "vag", "cause-effect" } }
  return vim.tbl_map(function(value)
    return typed .. value
  end, own[option] or offered(option))
end

--- Completes `word`, the end of the command line `line`.
function M.complete(word, line)
  return vim.tbl_filter(function(candidate)
    return vim.startswith(candidate, word)
  end, candidates(word, line))
end

return M
