-- The server attaches this command to a completion item after which the next list should open.
local SUGGEST = 'metadata-ls.suggest'

-- Neovim replaces text only up to the cursor. The server says what else an item replaces, such as
-- the closing quote.
local function remove_replaced_text()
  local item = vim.tbl_get(vim.v.completed_item, 'user_data', 'nvim', 'lsp', 'completion_item')
  local replaced = item and vim.tbl_get(item, 'data', 'replacedAfterCursor')
  local row, column = unpack(vim.api.nvim_win_get_cursor(0))
  if replaced and vim.startswith(vim.api.nvim_get_current_line():sub(column + 1), replaced) then
    vim.api.nvim_buf_set_text(0, row - 1, column, row - 1, column + #replaced, {})
  end
end

-- Tests for a plugin by requiring its module, which also loads a lazily loaded plugin.
local function has_plugin(module)
  return (pcall(require, module))
end

-- Use Neovim's built-in completion only without a completion plugin, as two lists would clash.
local function uses_own_completion()
  if vim.g.metadata_ls_completion ~= nil then
    return vim.g.metadata_ls_completion ~= false
  end
  return not has_plugin('blink.cmp') and not has_plugin('cmp_nvim_lsp')
end

-- Opens the next completion list. nvim-cmp needs no case here, as it does that by itself.
local function open_next_list()
  if uses_own_completion() then
    vim.lsp.completion.get()
  elseif has_plugin('blink.cmp') then
    require('blink.cmp').show()
  end
end

-- Neovim waits 25 ms before it opens a list at a quote or bracket, and forgets to if another key
-- comes meanwhile. This returns a listener for typed characters that opens the list all the same.
local function quick_typing_listener(client)
  local triggers = client.server_capabilities.completionProvider.triggerCharacters
  local quick_until = 0
  return function()
    local now_ms = vim.uv.hrtime() / 1e6
    if now_ms < quick_until and vim.v.char:match('[%w_]') then
      vim.schedule(vim.lsp.completion.get)
    end
    quick_until = vim.list_contains(triggers, vim.v.char) and now_ms + 50 or 0
  end
end

local function set_up_completion(client, buffer)
  vim.lsp.completion.enable(true, client.id, buffer, { autotrigger = true })
  -- A list that opens by itself must not insert anything by itself.
  local flags = vim.split(vim.go.completeopt, ',', { trimempty = true })
  local waiting = vim.list_contains(flags, 'noinsert') and 'noinsert' or 'noselect'
  for _, flag in ipairs({ 'menuone', 'fuzzy', 'nosort', waiting }) do
    if not vim.list_contains(flags, flag) then
      table.insert(flags, flag)
    end
  end
  vim.bo[buffer].completeopt = table.concat(flags, ',')
  local group = vim.api.nvim_create_augroup('metadata_ls.completion.' .. buffer, {})
  local listeners = { CompleteDonePre = remove_replaced_text, InsertCharPre = quick_typing_listener(client) }
  for event, listener in pairs(listeners) do
    vim.api.nvim_create_autocmd(event, { group = group, buffer = buffer, callback = listener })
  end
end

local function describe(equivalent)
  local parts = { equivalent.framework, equivalent.name }
  if type(equivalent.member) == 'string' then
    table.insert(parts, equivalent.member)
  end
  if type(equivalent.category) == 'string' then
    table.insert(parts, ('(%s)'):format(equivalent.category))
  end
  if equivalent.catchAll then
    table.insert(parts, '(one of its modes)')
  end
  return table.concat(parts, ' ')
end

-- Lets the user pick from the same operator in other frameworks. Unlike Go to Definition, whose
-- results Neovim sorts by file, this keeps the best match first.
local function pick_equivalent(buffer)
  local client = vim.lsp.get_clients({ bufnr = buffer, name = 'metadata_ls' })[1]
  if not client then
    return vim.notify('metadata-ls is not running.', vim.log.levels.WARN)
  end
  local place = vim.lsp.util.make_position_params(0, client.offset_encoding)
  client:request('metadata-ls/equivalents', place, function(failure, found)
    if failure then
      return vim.notify(failure.message, vim.log.levels.ERROR)
    elseif not found or #found.equivalents == 0 then
      return vim.notify('No other framework in reach has what is at the cursor.')
    end
    local options = { prompt = 'In other frameworks, best match first:', format_item = describe }
    vim.ui.select(found.equivalents, options, function(picked)
      if picked then
        vim.lsp.util.show_document(picked.location, client.offset_encoding, { focus = true })
      end
    end)
  end, buffer)
end

local function execute(client, name, argument, on_result)
  local params = { command = 'metadata-ls.' .. name, arguments = { argument } }
  client:request('workspace/executeCommand', params, function(failure, result)
    if failure then
      vim.notify(failure.message, vim.log.levels.ERROR)
    else
      on_result(result)
    end
  end)
end

-- Opens a model with the metadata as the buffers have it. `vim.g.metadata_ls_netron` may name a
-- checkout of Netron, to run instead of the installed package.
local function open_model(client, buffer, name, model, on_result)
  local checkout = vim.g.metadata_ls_netron
  execute(client, name, {
    model = vim.fn.fnamemodify(model, ':p'),
    uri = vim.uri_from_bufnr(buffer),
    netron = checkout and vim.fs.normalize(checkout),
  }, on_result)
end

local function list_problems(client, model, inspected)
  local items = {}
  for _, problem in ipairs(inspected.problems) do
    local item = vim.lsp.util.locations_to_items({ problem }, client.offset_encoding)[1]
    local operator = type(problem.operator) == 'string' and problem.operator or ''
    item.text = ('%s %s (%d): %s'):format(problem.problem, operator, problem.count, problem.detail)
    table.insert(items, item)
  end
  vim.fn.setqflist({}, ' ', { title = 'Inspected ' .. model, items = items })
  vim.cmd.cwindow()
  local summary = ('%d to mend in %d nodes.'):format(#items, inspected.nodes)
  vim.notify(table.concat({ summary, unpack(inspected.notes) }, ' '))
end

local function inspect_model(client, buffer, model, add)
  open_model(client, buffer, 'inspect', model, function(inspected)
    local waiting = add and #inspected.mends or 0
    if waiting == 0 then
      return list_problems(client, model, inspected)
    end
    for _, mend in ipairs(inspected.mends) do
      execute(client, 'addEntries', mend, function()
        waiting = waiting - 1
        if waiting == 0 then
          inspect_model(client, buffer, model, false)
        end
      end)
    end
  end)
end

local function set_up_models(client, buffer)
  vim.api.nvim_buf_create_user_command(buffer, 'MetadataInspect', function(call)
    inspect_model(client, buffer, call.args, call.bang)
  end, { nargs = 1, bang = true, complete = 'file', desc = 'List what a model lacks; with !, write what is known' })
  vim.api.nvim_buf_create_user_command(buffer, 'MetadataPreview', function(call)
    open_model(client, buffer, 'preview', call.args, function(preview)
      vim.notify('The preview is at ' .. preview.url)
    end)
  end, { nargs = 1, complete = 'file', desc = 'Show a model in Netron, following the typing' })
end

---@type vim.lsp.Config
return {
  cmd = { 'metadata-ls', '--stdio' },
  filetypes = { 'json', 'json5', 'jsonc' },
  -- The server attaches only if on_dir is called, so other JSON files are left alone.
  root_dir = function(buffer, on_dir)
    local path = vim.api.nvim_buf_get_name(buffer)
    if path:match('%-metadata%.json5?$') then
      on_dir(vim.fs.root(buffer, { '.git', 'metadata-ls.toml' }) or vim.fs.dirname(path))
    end
  end,
  init_options = { suggestCommand = SUGGEST },
  commands = {
    [SUGGEST] = function()
      -- Wait until the accepted item is inserted and its list has closed.
      vim.schedule(open_next_list)
    end,
  },
  on_attach = function(client, buffer)
    if uses_own_completion() then
      set_up_completion(client, buffer)
    end
    set_up_models(client, buffer)
    vim.api.nvim_buf_create_user_command(buffer, 'MetadataFill', function()
      execute(client, 'applyFill', vim.uri_from_bufnr(buffer), function() end)
    end, { desc = 'Write the operators and members that the sources know and the file lacks' })
    vim.api.nvim_buf_create_user_command(buffer, 'MetadataEquivalents', function()
      pick_equivalent(buffer)
    end, { desc = 'Pick the operator or member at the cursor in another framework' })
  end,
}
