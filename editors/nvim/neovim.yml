# The globals that selene lets Lua for Neovim use.
base: lua51
globals:
  vim:
    any: true
