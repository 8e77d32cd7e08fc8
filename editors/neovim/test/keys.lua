-- Presses keys in a second Neovim that has nothing but the documented set-up.
local TIMEOUT_MS = tonumber(vim.env.TIMEOUT_SECONDS or 180) * 1000
local configuration = vim.fs.dirname(vim.fs.dirname(debug.getinfo(1, 'S').source:sub(2)))
local keys = {}

local child = vim.fn.jobstart({
  vim.v.progpath, '--clean', '-n', '--embed', '--headless',
  '--cmd', ('lua vim.opt.runtimepath:append(%q)'):format(configuration),
  '--cmd', "lua vim.lsp.enable('metadata_ls')",
}, { rpc = true })

--- The child answers only once it has handled the keys that were sent before.
local function ask(expression, ...)
  return vim.rpcrequest(child, 'nvim_exec_lua', 'return ' .. expression, { ... })
end

function keys.text()
  return table.concat(ask('vim.api.nvim_buf_get_lines(0, 0, -1, true)'), '\n') .. '\n'
end

function keys.line()
  return ask('vim.api.nvim_get_current_line()')
end

local function wait(what, expression, ...)
  local arguments = { ... }
  local has_come = vim.wait(TIMEOUT_MS, function()
    return ask(expression, unpack(arguments)) == true
  end, 10)
  assert(has_come, ('timed out waiting for %s in\n%s'):format(what, keys.text():sub(1, 1000)))
end

function keys.press(notation)
  vim.rpcrequest(child, 'nvim_input', notation)
end

function keys.open(path)
  keys.press('<Esc><Esc>:%bwipeout!<CR>:silent edit ' .. vim.fn.fnameescape(path) .. '<CR>')
  wait('the server', 'vim.api.nvim_buf_get_name(0) == ... and vim.bo.omnifunc:find("lsp") ~= nil', path)
end

--- In Insert mode, after this text on the line.
function keys.go_to(line, lead)
  keys.press(('%dGI'):format(line))
  wait('Insert mode', 'vim.fn.mode() == "i"')
  ask('vim.api.nvim_win_set_cursor(0, ...)', { line, #lead })
end

local steps = {}

function steps.type(text)
  keys.press((text:gsub('<', '<lt>'):gsub('\n', '<CR>')))
end

function steps.ask()
  if ask('vim.fn.pumvisible()') == 1 then
    keys.press('<C-e>')
  end
  keys.press('<C-x><C-o>')
end

function steps.see(label)
  wait(label .. ' in the list', [[vim.fn.pumvisible() == 1
    and vim.list_contains(vim.tbl_map(function(item) return item.abbr end, vim.fn.complete_info().items), ...)]], label)
end

function steps.choose(label)
  steps.see(label)
  for _ = 1, 500 do
    keys.press('<C-n>')
    if ask('(vim.fn.complete_info({ "completed" }).completed or {}).abbr') == label then
      keys.press('<C-y>')
      -- Neovim 0.11 selects a placeholder with keys of its own, which must go first.
      keys.line()
      return
    end
  end
  error(label .. ' cannot be selected')
end

function keys.perform(list)
  for _, step in ipairs(list) do
    steps[step[1]](step[2])
  end
end

function keys.quit()
  vim.fn.jobstop(child)
end

return keys
