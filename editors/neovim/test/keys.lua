-- Presses keys in a second Neovim that has nothing but the documented set-up. COMPLETION names
-- what shows its lists, as a key of lists.lua.
local TIMEOUT_MS = tonumber(vim.env.TIMEOUT_SECONDS or 180) * 1000
local KEY_INTERVAL_MS = 40
local STEP_TIMEOUT_MS = 1000
-- A Lua expression that is true unless a completion request is under way, whose answer would replace the list.
local IS_ANSWERED = [[not vim.iter(pairs(vim.lsp.get_clients({ bufnr = 0 })[1].requests)):any(function(_, request)
  return request.type == 'pending' and request.method == 'textDocument/completion'
end)]]
local folder = vim.fs.dirname(debug.getinfo(1, 'S').source:sub(2))
local configuration = vim.fs.dirname(folder)
local list = dofile(folder .. '/lists.lua')[vim.env.COMPLETION or 'built-in']
local keys = {}

local child = vim.fn.jobstart({
  vim.v.progpath, '--clean', '-n', '--embed', '--headless',
  '--cmd', ('lua vim.opt.runtimepath:append(%q)'):format(configuration),
  '--cmd', 'lua ' .. list.set_up,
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

--- Presses the keys for code actions, and chooses the first one in the list.
function keys.first_code_action()
  wait('a diagnostic', '#vim.diagnostic.get(0) > 0')
  local before = ask('vim.b.changedtick')
  keys.press('gra')
  local is_asked = vim.wait(TIMEOUT_MS, function()
    return vim.rpcrequest(child, 'nvim_get_mode').mode ~= 'n'
  end, 10)
  assert(is_asked, 'timed out waiting for the list of code actions')
  keys.press('1<CR>')
  wait('the edit', 'vim.b.changedtick ~= ...', before)
end

local steps = {}

function steps.type(text)
  keys.press((text:gsub('<', '<lt>'):gsub('\n', '<CR>')))
end

--- Presses a key only if the condition holds, and returns whether it did. The child does both at
--- once, so that no answer from the server can change the list in between.
local function press_if(condition, notation, ...)
  return ask(('(%s) and vim.api.nvim_input(%q) > 0'):format(condition, notation), ...) == true
end

function steps.ask()
  -- A late answer may open the list again, which is then closed once more.
  while press_if(list.is_open, '<C-e>') do
    vim.wait(STEP_TIMEOUT_MS, function()
      return not ask(list.is_open)
    end, 10)
  end
  keys.press(list.key)
end

function steps.see(label)
  local is_listed = ('%s and vim.list_contains(%s, ...)'):format(list.is_open, list.labels)
  wait(label .. ' in the list', IS_ANSWERED .. ' and ' .. is_listed, label)
end

function steps.choose(label)
  local is_ready = ('%s and %s and %s == ...'):format(IS_ANSWERED, list.is_open, list.selected)
  for _ = 1, 500 do
    steps.see(label)
    -- blink.cmp loses its selection if a key comes sooner than any hand could press it.
    vim.wait(KEY_INTERVAL_MS)
    local accepted_before = ask('vim.g.accepted')
    if press_if(is_ready, '<C-y>', label) then
      wait('the item to be put in', 'vim.g.accepted > ...', accepted_before)
      return
    end
    local selected = ask(list.selected)
    if selected ~= label and press_if(list.is_open, '<C-n>') then
      -- A late answer may renew the list and undo the step, which is then simply taken again.
      vim.wait(STEP_TIMEOUT_MS, function()
        return ask(list.selected) ~= selected
      end, 10)
    end
  end
  error(label .. ' cannot be selected')
end

function keys.perform(sequence)
  for _, step in ipairs(sequence) do
    steps[step[1]](step[2])
  end
end

function keys.quit()
  vim.fn.jobstop(child)
end

return keys
