-- Edits a script in headless Neovim through `opsmith lsp`, which must be on the PATH:
--   nvim --clean -u editors/neovim/opsmith.lua -l editors/neovim/check.lua

local folder = vim.fn.tempname() .. " mod"
vim.fn.mkdir(folder, "p")
vim.fn.writefile({}, folder .. "/opsmith.toml")
vim.cmd("filetype on")

local function open(name, lines)
  vim.fn.writefile(lines, folder .. "/" .. name)
  vim.cmd.edit({ vim.fn.fnameescape(folder .. "/" .. name), bang = true })
end

local function await(what, condition)
  assert(vim.wait(20000, condition, 10), what .. ": " .. vim.inspect({ vim.diagnostic.get(0), vim.fn.getline(1, "$") }))
end

local function found(code)
  return vim.iter(vim.diagnostic.get(0)):find(function(diagnostic) return diagnostic.code == code end)
end

local function misspelt()
  return found("implicit-piece")
end

vim.fn.writefile({ "piece turret;" }, folder .. "/pieces.h")
local line = "Create() { /* día 🚀 */ hide turet; }"
open("tank.bos", { '#include "pieces.h"', line })
await("a warning", misspelt)
local column = misspelt().col
assert(line:sub(column + 1, misspelt().end_col) == "turet", "the warning marks the name")

vim.api.nvim_win_set_cursor(0, { 2, column })
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.title:find("turret") ~= nil end })
await("the quick fix", function() return not misspelt() and vim.fn.getline(2):find("hide turret;") ~= nil end)

vim.lsp.buf.rename("gun")
await("the rename", function() return vim.fn.getline(2):find("hide gun;") ~= nil end)
assert(vim.fn.getbufline(folder .. "/pieces.h", 1)[1] == "piece gun;", "the rename reaches the header")

vim.lsp.buf.format({ timeout_ms = 20000 })
assert(vim.fn.getline(2) == "Create()", "the script is formatted")

open("Program.cs", { "using System;", "class Program { }" })
assert(vim.bo.filetype == "cs" and #vim.lsp.get_clients({ bufnr = 0 }) == 0, "C# is left alone")

open("kit.cs", { "function use(%user) { return %user +; }" })
await("a TorqueScript error", function() return vim.bo.filetype == "torquescript" and found("syntax") ~= nil end)

print("Neovim: diagnostics, quick fix, rename and format work\n")
