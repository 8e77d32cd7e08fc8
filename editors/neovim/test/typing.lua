-- The shared table of typing cases, from the JSON file that the argument names.
local keys = dofile(vim.fs.dirname(vim.fs.abspath(arg[0])) .. '/keys.lua')
local cases = vim.json.decode(table.concat(vim.fn.readfile(arg[1])))

local failed = 0
for _, case in ipairs(cases) do
  local ok, failure = pcall(function()
    keys.open(case.path)
    keys.go_to(case.line, case.lead)
    keys.perform(case.steps)
    local text = keys.text()
    assert(text == case.after, '\n' .. vim.diff(case.after, text))
  end)
  if not ok then
    failed = failed + 1
    io.stdout:write('FAILED  ', case.name, ': ', failure, '\n')
  end
end
keys.quit()
local title = ('%s typing, %s'):format(vim.version(), vim.env.COMPLETION or 'built-in')
io.stdout:write(('%s: %d passed, %d failed\n'):format(title, #cases - failed, failed))
vim.cmd(failed == 0 and 'qall!' or 'cquit!')
