import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  candidatesForSetting,
  candidatesOnPath,
  environmentPython,
  type Host,
  pythonCandidates,
} from '../../src/platform';

const linux: Host = { platform: 'linux', env: { PATH: '/opt/my tools:/usr/bin' }, home: '/home/me' };
const mac: Host = { platform: 'darwin', env: { PATH: '/usr/bin:/opt/homebrew/bin' }, home: '/Users/me' };
const windows: Host = {
  platform: 'win32',
  env: { Path: 'C:\\Windows;"D:\\My Tools"' },
  home: 'C:\\Users\\me',
};

test('PATH is searched in order', () => {
  assert.deepEqual(candidatesOnPath(linux, 'tool'), ['/opt/my tools/tool', '/usr/bin/tool']);
  assert.deepEqual(candidatesOnPath({ ...linux, env: {} }, 'tool'), []);
});

test('Windows spells Path freely, may quote a folder, and needs .exe', () => {
  assert.deepEqual(candidatesOnPath(windows, 'tool'), ['C:\\Windows\\tool.exe', 'D:\\My Tools\\tool.exe']);
  assert.equal(candidatesOnPath(windows, 'tool.EXE')[0], 'C:\\Windows\\tool.EXE');
});

test('relative PATH entries are skipped', () => {
  assert.deepEqual(candidatesOnPath({ ...linux, env: { PATH: ':.:bin:/bin' } }, 'tool'), ['/bin/tool']);
  assert.deepEqual(candidatesOnPath({ ...windows, env: { PATH: '.;bin;C:bin;' } }, 'tool'), []);
});

const settings: [Host, string | undefined, string, string[]][] = [
  [linux, '/project', '/opt/metadata-ls', ['/opt/metadata-ls']],
  [linux, '/project', 'metadata-ls', ['/opt/my tools/metadata-ls', '/usr/bin/metadata-ls']],
  [linux, '/project', '.venv/bin/metadata-ls', ['/project/.venv/bin/metadata-ls']],
  [linux, '/project', '${workspaceFolder}/metadata-ls', ['/project/metadata-ls']],
  [linux, undefined, '.venv/bin/metadata-ls', []],
  [linux, undefined, '${workspaceFolder}/metadata-ls', []],
  [mac, undefined, '~/.local/bin/metadata-ls', ['/Users/me/.local/bin/metadata-ls']],
  [windows, 'D:\\project', '.venv/Scripts/metadata-ls', ['D:\\project\\.venv\\Scripts\\metadata-ls.exe']],
  [windows, 'D:\\project', 'C:/Tools/metadata-ls.exe', ['C:\\Tools\\metadata-ls.exe']],
  [windows, 'D:\\project', '\\\\host\\share\\metadata-ls', ['\\\\host\\share\\metadata-ls.exe']],
  [windows, undefined, '~\\bin\\metadata-ls', ['C:\\Users\\me\\bin\\metadata-ls.exe']],
  [windows, undefined, '.\\metadata-ls.exe', []],
];
for (const [host, workspace, setting, expected] of settings) {
  test(`the setting ${setting} on ${host.platform} in ${workspace ?? 'no trusted folder'}`, () => {
    assert.deepEqual(candidatesForSetting(host, setting, workspace), expected);
  });
}

test('each system tries its usual Python first', () => {
  assert.deepEqual(pythonCandidates(windows)[0], { program: 'C:\\Windows\\py.exe', args: ['-3'] });
  assert.deepEqual(pythonCandidates(linux)[0], { program: '/opt/my tools/python3', args: [] });
});

test("macOS tries Homebrew's Python before Apple's", () => {
  const programs = pythonCandidates(mac).map(({ program }) => program);
  const homebrew = programs.indexOf('/opt/homebrew/bin/python3.11');
  assert.ok(homebrew >= 0 && homebrew < programs.indexOf('/usr/bin/python3'));
});

test("a virtual environment's Python", () => {
  assert.equal(environmentPython(mac, '/Application Support/env'), '/Application Support/env/bin/python');
  assert.equal(environmentPython(windows, 'C:\\env'), 'C:\\env\\Scripts\\python.exe');
});
