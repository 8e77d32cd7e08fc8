-- The three ways to get a completion list: how users set each up, and Lua expressions that read it.
-- Each set-up also counts the accepted items in vim.g.accepted, since plugins take a while over one.

local function with_plugins(names, set_up)
  local lines = {}
  for _, name in ipairs(names) do
    local folder = vim.fs.joinpath(vim.env.NEOVIM_PLUGINS or '', name)
    table.insert(lines, ('vim.opt.runtimepath:append({ %q, %q })'):format(folder, folder .. '/after'))
  end
  table.insert(lines, 'vim.g.accepted = 0')
  table.insert(lines, 'local function count() vim.g.accepted = vim.g.accepted + 1 end')
  table.insert(lines, (set_up:gsub('\n', ' ')))
  return table.concat(lines, ' ')
end

return {
  ['built-in'] = {
    set_up = with_plugins({}, "vim.api.nvim_create_autocmd('CompleteDone', { callback = vim.schedule_wrap(count) })"),
    key = '<C-x><C-o>',
    is_open = '(vim.fn.pumvisible() == 1)',
    labels = 'vim.tbl_map(function(item) return item.abbr end, vim.fn.complete_info().items)',
    selected = "(vim.fn.complete_info({ 'completed' }).completed or {}).abbr",
  },
  ['nvim-cmp'] = {
    set_up = with_plugins({ 'nvim-cmp', 'cmp-nvim-lsp' }, [[
      local cmp = require('cmp')
      cmp.setup({
        sources = { { name = 'nvim_lsp' } },
        mapping = cmp.mapping.preset.insert({ ['<C-Space>'] = cmp.mapping.complete() }),
      })
      vim.lsp.config('metadata_ls', { capabilities = require('cmp_nvim_lsp').default_capabilities() })
      cmp.event:on('confirm_done', count)
    ]]),
    key = '<C-Space>',
    is_open = "require('cmp').visible()",
    labels = "vim.tbl_map(function(entry) return entry.completion_item.label end, require('cmp').get_entries())",
    selected = "vim.tbl_get(require('cmp').get_selected_entry() or {}, 'completion_item', 'label')",
  },
  ['blink.cmp'] = {
    -- Its event for an accepted item never comes if Neovim runs the item's command, so the count
    -- replaces the note of recent items, which the Lua matcher does not keep anyway.
    set_up = with_plugins({ 'blink.cmp' }, [[
      require('blink.cmp').setup({ fuzzy = { implementation = 'lua' } })
      require('blink.cmp.fuzzy').access = vim.schedule_wrap(count)
    ]]),
    key = '<C-Space>',
    is_open = "require('blink.cmp').is_menu_visible()",
    labels = "vim.tbl_map(function(item) return item.label end, require('blink.cmp').get_items())",
    selected = "(require('blink.cmp').get_selected_item() or {}).label",
  },
}
