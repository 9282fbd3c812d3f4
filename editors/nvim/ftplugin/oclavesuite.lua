vim.cmd.runtime("ftplugin/ocl.lua")
