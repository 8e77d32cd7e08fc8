-- Drives the configured client as Neovim's own commands do.
local TIMEOUT_MS = tonumber(vim.env.TIMEOUT_SECONDS or 180) * 1000
local editor = { TIMEOUT_MS = TIMEOUT_MS }

function editor.wait(what, condition)
  assert(vim.wait(TIMEOUT_MS, condition, 20), 'timed out waiting for ' .. what)
end

function editor.client()
  return vim.lsp.get_clients({ bufnr = 0, name = 'metadata_ls' })[1]
end

--- Runs an action, then waits for the diagnostics that it causes, even if there are none.
function editor.await_diagnostics(action)
  local published = {}
  local listener = vim.api.nvim_create_autocmd('User', {
    pattern = 'Published',
    callback = function(event)
      published[event.data.uri] = event.data.version
    end,
  })
  action()
  local buffer = vim.api.nvim_get_current_buf()
  editor.wait('diagnostics of ' .. vim.api.nvim_buf_get_name(buffer), function()
    return published[vim.uri_from_bufnr(buffer)] == vim.lsp.util.buf_versions[buffer]
  end)
  vim.api.nvim_del_autocmd(listener)
end

function editor.enable()
  vim.lsp.config('metadata_ls', {
    handlers = {
      ['textDocument/publishDiagnostics'] = function(failure, params, context)
        vim.lsp.diagnostic.on_publish_diagnostics(failure, params, context)
        local data = { uri = params.uri, version = params.version }
        vim.api.nvim_exec_autocmds('User', { pattern = 'Published', data = data })
      end,
    },
  })
  vim.lsp.enable('metadata_ls')
end

function editor.open(path)
  vim.cmd('silent %bwipeout!')
  -- An earlier test's quickfix list must not be taken for this test's.
  vim.fn.setqflist({}, 'f')
  editor.await_diagnostics(function()
    vim.cmd('silent edit ' .. vim.fn.fnameescape(path))
  end)
  vim.bo.readonly = false
end

function editor.lines()
  return vim.api.nvim_buf_get_lines(0, 0, -1, true)
end

--- Puts the cursor where `|` stands in the first line that holds `marked`; false if none does.
function editor.find(marked)
  local text = marked:gsub('|', '')
  for row, line in ipairs(editor.lines()) do
    local start = line:find(text, 1, true)
    if start then
      vim.api.nvim_win_set_cursor(0, { row, start + marked:find('|', 1, true) - 2 })
      return true
    end
  end
  return false
end

function editor.go_to(marked)
  assert(editor.find(marked), marked .. ' is not in the buffer')
end

--- The text under each diagnostic with this code, sorted.
local function marked_texts(code)
  local texts = {}
  for _, found in ipairs(vim.diagnostic.get(0)) do
    if found.code == code then
      local lines = vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})
      table.insert(texts, (table.concat(lines):gsub('^"(.*)"$', '%1')))
    end
  end
  table.sort(texts)
  return texts
end

--- Waits until diagnostics with this code mark exactly these texts. On a slow machine the server
--- sends a first list without the rules that need Netron's JavaScript, and the whole list later.
function editor.expect_marked(code, expected)
  local is_marked = vim.wait(TIMEOUT_MS, function()
    return vim.deep_equal(marked_texts(code), expected)
  end, 20)
  assert(is_marked, ('%s marks %s, not %s'):format(code, vim.inspect(marked_texts(code)), vim.inspect(expected)))
end

local function request_at_cursor(method)
  local client = editor.client()
  local params = vim.lsp.util.make_position_params(0, client.offset_encoding)
  local response = assert(client:request_sync(method, params, TIMEOUT_MS, vim.api.nvim_get_current_buf()))
  assert(not response.err, vim.inspect(response.err))
  return response.result
end

function editor.hover()
  local result = request_at_cursor('textDocument/hover')
  return result and result.contents.value or ''
end

--- Each definition as `framework name`, the name read from the place that it points to.
function editor.definitions()
  local locations = request_at_cursor('textDocument/definition') or {}
  return vim.tbl_map(function(item)
    local framework = vim.fs.basename(item.filename):match('(.*)%-metadata')
    return framework .. ' ' .. item.text:sub(item.col):match('^"?([^"(]*)')
  end, vim.lsp.util.locations_to_items(locations, editor.client().offset_encoding))
end

function editor.quick_fix()
  editor.await_diagnostics(function()
    local tick = vim.b.changedtick
    vim.lsp.buf.code_action({
      apply = true,
      filter = function(action)
        return action.kind == 'quickfix'
      end,
    })
    editor.wait('the fix', function()
      return vim.b.changedtick ~= tick
    end)
  end)
end

return editor
