-- Started by editors/test, with metadata-ls on PATH and NETRON_FOLDER set.
local here = vim.fs.dirname(vim.fs.abspath(arg[0]))
local editor = dofile(here .. '/editor.lua')
local keys = dofile(here .. '/keys.lua')

vim.opt.runtimepath:append(vim.fs.dirname(here))
editor.enable()
vim.ui.select = function(items, _, choose)
  choose(items[1], 1)
end

--- A copy that is its own root, so that nothing else in the checkout is indexed or configures it.
local function project(folder)
  local copy = vim.fn.tempname()
  assert(vim.system({ 'cp', '-R', folder, copy }):wait().code == 0)
  vim.fn.mkdir(copy .. '/.git', 'p')
  return copy
end

local scratch = project(here .. '/../../../examples')
local netron = project(assert(vim.env.NETRON_FOLDER, 'NETRON_FOLDER is not set'))

local function write(name, lines)
  local path = scratch .. '/' .. name
  vim.fn.writefile(lines, path)
  return path
end

local function equal(actual, expected)
  assert(vim.deep_equal(actual, expected), ('expected %s, got %s'):format(vim.inspect(expected), vim.inspect(actual)))
end

local function contains(whole, part)
  local found = type(whole) == 'table' and vim.list_contains(whole, part)
    or type(whole) == 'string' and whole:find(part, 1, true)
  assert(found, ('%s is not in %s'):format(part, vim.inspect(whole)))
end

local passed, failed = 0, 0
local function test(name, body)
  if not vim.regex('\\v' .. (vim.env.ONLY or '')):match_str(name) then
    return
  end
  local ok, failure = xpcall(body, debug.traceback)
  io.stdout:write(ok and 'ok  ' or 'FAILED  ', name, '\n', ok and '' or failure .. '\n')
  passed, failed = passed + (ok and 1 or 0), failed + (ok and 0 or 1)
end

test('other JSON files are left alone', function()
  vim.cmd('silent edit ' .. write('package.json', { '{}' }))
  local other = vim.api.nvim_get_current_buf()
  editor.await_diagnostics(function()
    vim.cmd('silent edit ' .. write('empty-metadata.json5', { '[] // none yet' }))
  end)
  equal(vim.lsp.get_clients({ bufnr = other }), {})
  equal(vim.diagnostic.get(0), {})
end)

test('mistakes are marked once, and follow the typing', function()
  editor.open(scratch .. '/coreml-metadata.json')
  editor.expect_marked('duplicate-operator', { 'softmax', 'softmax' })
  editor.expect_marked('unknown-key', { 'inptus' })
  editor.expect_marked('unknown-category', { 'Pol' })
  editor.go_to('"|softmax"')
  editor.await_diagnostics(function()
    vim.cmd('normal! cwsigmoid')
  end)
  editor.expect_marked('duplicate-operator', {})
end)

test('a quick fix corrects a key', function()
  editor.open(scratch .. '/coreml-metadata.json')
  editor.expect_marked('unknown-key', { 'inptus' })
  editor.go_to('"inp|tus"')
  editor.quick_fix()
  equal(vim.api.nvim_get_current_line(), '    "inputs": [')
  editor.expect_marked('unknown-key', {})
end)

test('formatting makes a sloppy entry like its neighbours', function()
  editor.open(scratch .. '/tflite-metadata.json')
  local tidy = editor.lines()
  editor.go_to('|{ "name": "beta"')
  vim.api.nvim_set_current_line('{"name":"beta",   "type":"float32","default":1}')
  vim.lsp.buf.format({ timeout_ms = editor.TIMEOUT_MS })
  equal(editor.lines(), tidy)
end)

test('columns are right after non-ASCII text', function()
  local line = '  { "description": "é😀 卷积", "name": "Conv2D", "category": "Layr" }'
  editor.open(write('unicode-metadata.json', { '[', line, ']' }))
  editor.expect_marked('unknown-category', { 'Layr' })
  editor.go_to('"|Conv2D"')
  contains(editor.definitions(), 'coreml convolution')
  editor.go_to('"|Layr"')
  editor.quick_fix()
  equal(vim.api.nvim_get_current_line(), (line:gsub('Layr', 'Layer')))
end)

test('options and later settings reach the server', function()
  vim.lsp.config('metadata_ls', { init_options = { rules = { ['unknown-key'] = 'off' } } })
  editor.open(project(scratch) .. '/coreml-metadata.json')
  vim.lsp.config('metadata_ls', { init_options = { rules = { ['unknown-key'] = 'warning' } } })
  editor.expect_marked('duplicate-operator', { 'softmax', 'softmax' })
  editor.expect_marked('unknown-key', {})
  local settings = { ['metadata-ls'] = { rules = { ['duplicate-operator'] = 'off' } } }
  editor.client():notify('workspace/didChangeConfiguration', { settings = settings })
  editor.expect_marked('duplicate-operator', {})
end)

local netron_files = vim.fn.glob(netron .. '/*-metadata.json', true, true)
local duplicates = {
  tengine = { 'Reshape', 'Reshape' },
  tnn = { 'Exp', 'Exp', 'Exp', 'ROIPooling', 'ROIPooling', 'Sub', 'Sub' },
}
-- flux is empty, and gguf lists model architectures.
local without_operators = { flux = true, gguf = true }

test('Netron has 45 files', function()
  equal(#netron_files, 45)
end)

for _, path in ipairs(netron_files) do
  local framework = vim.fs.basename(path):match('(.*)%-metadata')
  test("all four features in Netron's " .. framework, function()
    editor.open(path)
    editor.expect_marked('duplicate-operator', duplicates[framework] or {})
    editor.expect_marked('syntax-error', {})
    if without_operators[framework] then
      return
    end

    editor.go_to('"name": "|')
    contains(editor.hover():gsub('\\', ''), vim.api.nvim_get_current_line():match('"name": "([^"(]*)'))

    local function has_definition()
      return #editor.definitions() > 0
    end
    local common_operator = [[\c^ \{4,8}"name": "\zs[^"]*\(conv\|relu\|softmax\|pool\|dense\|concat\|normaliz\|binariz\)]]
    while vim.fn.search(common_operator, 'W') > 0 and not has_definition() do
    end
    assert(has_definition(), 'no common operator has a definition')

    keys.open(path)
    keys.press('/"name"<CR>O"category": "')
    keys.perform({ { 'ask' }, { 'choose', 'Pool' } })
    equal(keys.line():match('%S.*'), '"category": "Pool",')
  end)
end

test("tflite's Conv2D leads to its equivalents only", function()
  editor.open(netron .. '/tflite-metadata.json')
  editor.go_to('"name": "|Conv2D"')
  local definitions = editor.definitions()
  for _, expected in ipairs({
    'coreml convolution',
    'tengine Convolution',
    'armnn Convolution2dLayer',
    'mindir Conv2D',
    'onnx Conv',
    'pytorch aten::conv2d',
  }) do
    contains(definitions, expected)
  end
  local names = table.concat(definitions, ' '):lower()
  assert(not names:find('conv3d') and not names:find('deconv'), names)
end)

test(':MetadataEquivalents opens the best match of a member', function()
  editor.open(scratch .. '/tflite-metadata.json')
  editor.go_to('"|stride_w"')
  vim.cmd.MetadataEquivalents()
  editor.wait('another file', function()
    return vim.fn.expand('%:t') == 'onnx-metadata.json'
  end)
  contains(vim.api.nvim_get_current_line(), '"strides"')
end)

test('conflict markers are merged by operator', function()
  local folder = vim.fn.tempname()
  local path = folder .. '/uff-metadata.json'
  local function git(...)
    local command = { 'git', '-c', 'user.name=Test', '-c', 'user.email=test@example.com', ... }
    return vim.system(command, { cwd = folder }):wait().code
  end
  local function commit(...)
    vim.fn.writefile({ '[', ... }, path)
    git('add', '-A')
    git('commit', '-m', 'Change')
  end
  local pool, own = '  { "name": "Pool", "schema": { "category": "Pool" } }', '  { "name": "Own" },'
  vim.fn.mkdir(folder)
  git('init', '-b', 'ours')
  commit(pool, ']')
  git('checkout', '-b', 'theirs')
  commit('  { "name": "Pool", "category": "Layer" }', ']')
  git('checkout', 'ours')
  commit(own, pool, ']')
  equal(git('merge', 'theirs'), 1)
  keys.open(path)
  keys.first_code_action()
  equal(keys.text(), '[\n' .. own .. '\n  { "name": "Pool", "category": "Layer" }\n]\n')
end)

test('in an overlay, completion overrides an operator of the installed Netron', function()
  keys.open(write('overlay-ncnn-metadata.json', { '[', '  ', ']' }))
  keys.go_to(2, '  ')
  keys.perform({ { 'type', 'ReLU' }, { 'ask' }, { 'choose', 'ReLU' }, { 'type', 'Pool' } })
  equal(vim.json.decode(keys.text()), { { name = 'ReLU', category = 'Pool' } })
end)

keys.quit()
local function type_command(line)
  vim.api.nvim_feedkeys(':' .. line .. '\r', 'nx', false)
end

local function quickfix()
  return table.concat(vim.tbl_map(function(item)
    return item.text
  end, vim.fn.getqflist()), '\n')
end

test(':MetadataInspect lists what the unsaved text lacks, and with ! adds it', function()
  editor.open(scratch .. '/caffe-metadata.json')
  local window = vim.api.nvim_get_current_win()
  type_command('%s/"ReLU"/"Relu"/')
  type_command('MetadataInspect ' .. scratch .. '/digits.prototxt')
  editor.wait('the list', function()
    return quickfix():find('no-entry ReLU', 1, true)
  end)
  assert(vim.startswith(quickfix(), 'no-entry InnerProduct (2)'), quickfix())
  vim.api.nvim_set_current_win(window)
  type_command('MetadataInspect! ' .. scratch .. '/digits.prototxt')
  editor.wait('the shorter list', function()
    return not quickfix():find('no-entry', 1, true)
  end)
  vim.cmd.cclose()
  editor.go_to('"name": "|InnerProduct"')
  equal(editor.lines()[vim.fn.line('.') + 1], '    "category": "Layer",')
end)

test('gra fills an entry, and :MetadataFill the rest', function()
  local lines = { '[', '  { "name": "AddN" },', '  { "name": "Atan2" }', ']' }
  -- In a folder of its own, the file gets its dialect from the installed Netron.
  local folder = vim.fn.tempname()
  vim.fn.mkdir(folder .. '/.git', 'p')
  vim.fn.writefile(lines, folder .. '/tflite-metadata.json')
  editor.open(folder .. '/tflite-metadata.json')
  editor.go_to('"Add|N"')
  local select = vim.ui.select
  vim.ui.select = function(items, options, choose)
    choose(vim.iter(items):find(function(item)
      return options.format_item(item):find('Fill "AddN"', 1, true)
    end))
  end
  vim.api.nvim_feedkeys('gra', 'x', false)
  editor.wait('the outputs of AddN', function()
    return editor.find('"|sum"')
  end)
  vim.ui.select = select
  assert(not editor.find('"|y"'))
  type_command('MetadataFill')
  editor.wait('the inputs of Atan2', function()
    return editor.find('"|y"')
  end)
end)

test('after :MetadataInspect a quick fix mends the entry under the cursor', function()
  local lines = { '[', '  { "name": "Pooling", "attributes": [{ "name": "pool", "type": "int32" }] }', ']' }
  vim.fn.mkdir(scratch .. '/mending', 'p')
  editor.open(write('mending/caffe-metadata.json', lines))
  local window = vim.api.nvim_get_current_win()
  type_command('MetadataInspect ' .. scratch .. '/digits.prototxt')
  editor.wait('the list', function()
    return quickfix():find('no-category Pooling', 1, true)
  end)
  vim.cmd.cclose()
  vim.api.nvim_set_current_win(window)
  editor.go_to('"Poo|ling"')
  local select = vim.ui.select
  vim.ui.select = function(items, _, choose)
    choose(vim.iter(items):find(function(item)
      return vim.startswith(item.action.title, 'Mend "Pooling"')
    end))
  end
  vim.api.nvim_feedkeys('gra', 'mx', false)
  editor.wait('the mended entry', function()
    return table.concat(editor.lines()):find('"type": "PoolingParameter.PoolMethod"', 1, true)
  end)
  vim.ui.select = select
end)

test(':MetadataInspect! creates an overlay where the workspace has no file', function()
  local model = write('own.param', { '7767517', '2 2', 'Input in 0 1 a', 'HardTanh own 1 1 a b' })
  vim.fn.delete(scratch .. '/overlay-ncnn-metadata.json')
  editor.open(scratch .. '/caffe-metadata.json')
  local earlier_list = vim.fn.getqflist({ id = 0 }).id
  type_command('MetadataInspect! ' .. model)
  -- The new list is the command's last step, so nothing of it reaches into the next test.
  editor.wait('the list of what is left', function()
    return vim.fn.getqflist({ id = 0 }).id ~= earlier_list
  end)
  local lines = vim.fn.getbufline(vim.fn.bufnr('overlay-ncnn-metadata.json'), 1, '$')
  equal(vim.json.decode(table.concat(lines))[1].name, 'HardTanh')
  vim.cmd.cclose()
end)

test('the cursor goes with an entry that is moved to its sorted place', function()
  local lines = { '[', '  { "name": "Zeta" },', '  { "name": "A" },', '  { "name": "B" }', ']' }
  editor.open(write('unsorted-metadata.json', lines))
  editor.go_to('"Ze|ta"')
  vim.lsp.buf.code_action({ apply = true, context = { only = { 'refactor.rewrite' }, diagnostics = {} } })
  editor.wait('the cursor in the moved entry', function()
    return vim.fn.line('.') == 4 and vim.api.nvim_get_current_line():sub(vim.fn.col('.')) == 'ta" }'
  end)
end)

test(':MetadataPreview opens the browser, and a selected node leads to its entry', function()
  editor.open(scratch .. '/caffe-metadata.json')
  local url
  vim.ui.open = function(address)
    url = address
    return vim.system({ 'true' })
  end
  type_command('MetadataPreview ' .. scratch .. '/digits.prototxt')
  editor.wait('the browser', function()
    return url
  end)
  local post = "fetch(process.argv[1], { method: 'POST', body: JSON.stringify({ name: 'Pooling' }) })"
  vim.system({ 'node', '-e', post, url .. 'selection' })
  editor.wait('the entry', function()
    return vim.api.nvim_get_current_line():find('"Pooling"')
  end)
end)

io.stdout:write(('neovim: %d passed, %d failed\n'):format(passed, failed))
vim.cmd(failed == 0 and 'qall!' or 'cquit!')
