---@type vim.lsp.Config
return {
  cmd = { 'metadata-ls', '--stdio' },
  filetypes = { 'json', 'json5', 'jsonc' },
  -- Not calling on_dir leaves every other JSON file alone.
  root_dir = function(buffer, on_dir)
    local path = vim.api.nvim_buf_get_name(buffer)
    if path:match('%-metadata%.json5?$') then
      on_dir(vim.fs.root(buffer, { '.git', 'metadata-ls.toml' }) or vim.fs.dirname(path))
    end
  end,
}
