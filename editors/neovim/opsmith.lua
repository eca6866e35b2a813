-- opsmith for Neovim 0.11 or later. Copy this file into `plugin/` in your configuration folder.

---@param pattern string a Vim pattern that only our language matches
---@param ours string
---@param otherwise string
---@return fun(path: string, buffer: integer): string
local function by_content(pattern, ours, otherwise)
  local regex = vim.regex(pattern)
  return function(_, buffer)
    local is_ours = vim.iter(vim.api.nvim_buf_get_lines(buffer, 0, 200, false)):any(function(line)
      return regex:match_str(line) ~= nil
    end)
    return is_ours and ours or otherwise
  end
end

vim.filetype.add({
  extension = {
    bos = "bos",
    BOS = "bos",
    gui = "torquescript",
    mis = "torquescript",
    bmcl = "bmcl",
    bwl = "bwl",
    cs = by_content([[\v^\s*(function\s+[0-9A-Za-z_:]+\s*\(|datablock\s+\w+\s*\(|[$%]\h[0-9A-Za-z_:]*\s*\=|exec\()]], "torquescript", "cs"),
  },
})

vim.lsp.config("opsmith", {
  cmd = { "opsmith", "lsp" },
  filetypes = { "bos", "torquescript", "bmcl", "bwl" },
  root_markers = { "opsmith.toml", "modinfo.lua", ".git" },
})
vim.lsp.enable("opsmith")
