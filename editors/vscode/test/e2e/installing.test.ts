// A new user's path: Python is there, metadata-ls is not, and the extension has just been installed.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { after, before } from 'node:test';
import { openModel } from './netron';
import { fromTestScript, Sandbox } from './sandbox';
import { step } from './step';
import { INSTALL_TIMEOUT_MS, until, type Workbench } from './workbench';

const COREML = 'coreml-metadata.json';

let sandbox: Sandbox;
let workbench: Workbench;
const current = (): [Sandbox, Workbench] => [sandbox, workbench];

async function restart(): Promise<void> {
  const starts = sandbox.serverStarts().length;
  await workbench.run('Netron Metadata: Restart Server');
  await until(() => sandbox.serverStarts().length > starts, 'another start');
}

before(async () => {
  sandbox = new Sandbox();
  sandbox.provide('python3', `exec "${fromTestScript('PYTHON')}" "$@"`);
  sandbox.write('dataset-metadata.json', '{\n  "title": "Flowers"\n}\n');
  workbench = await sandbox.launch();
});

after(() => sandbox.dispose());

step('an unrelated file goes back to JSON, and installs nothing', current, async () => {
  await workbench.openFile('dataset-metadata.json');
  await workbench.waitForLanguage('dataset-metadata.json', 'json');
  assert.deepEqual(sandbox.privateEnvironments(), []);
});

step('the first metadata file installs the server, with progress', current, async () => {
  await workbench.openFile(COREML);
  await workbench.statusBar('editor.mode', 'Netron Metadata').waitFor();
  await workbench.notification('Installing metadata-ls').waitFor();
  await workbench.problems((rows) => rows.length > 0, INSTALL_TIMEOUT_MS);
  assert.equal(sandbox.privateEnvironments().length, 1);
});

step('a restart reuses the installed server', current, async () => {
  const installed = sandbox.privateEnvironments();
  assert.doesNotMatch(sandbox.log(), /\[error\]/);
  await restart();
  await workbench.openFile(COREML);
  await workbench.problems((rows) => rows.length > 0);
  assert.deepEqual(sandbox.privateEnvironments(), installed);
  // Not [error]: the client kills a server that takes two seconds to exit, and logs that.
  assert.doesNotMatch(sandbox.log(), /Traceback/);
});

step('the first model installs Netron', current, async () => {
  assert.doesNotMatch(sandbox.log(), /--upgrade netron/);
  await openModel(workbench, 'Inspect a Model');
  const row = workbench.page.locator('.customview-tree .monaco-list-row', { hasText: 'InnerProduct' });
  await row.waitFor({ timeout: INSTALL_TIMEOUT_MS });
  await until(() => sandbox.log().includes('Successfully installed netron'), "pip's report in the log");
});

step('an update installs a new server, and removes the old one once no window uses it', current, async () => {
  const [outdated = ''] = sandbox.privateEnvironments();
  await sandbox.quit();
  const packagePath = join(sandbox.root, 'update.vsix');
  const options = ['--no-update-package-json', '--no-dependencies', '--allow-missing-repository'];
  execFileSync('node_modules/.bin/vsce', ['package', '99.0.0', ...options, '--out', packagePath]);
  sandbox.installExtension(packagePath);
  workbench = await sandbox.launch();
  await workbench.openFile(COREML);
  await workbench.problems((rows) => rows.length > 0, INSTALL_TIMEOUT_MS);
  const [updated = ''] = sandbox.privateEnvironments().filter((folder) => folder !== outdated);
  await until(() => sandbox.serverStarts().at(-1)?.startsWith(updated), 'the new server to start');
  assert.ok(existsSync(join(outdated, 'installed')), 'a window that was not reloaded still runs it');

  const [interrupted, underWay] = [`${updated}-interrupted`, `${updated}-under-way`];
  [interrupted, underWay].forEach((folder) => mkdirSync(folder));
  [outdated, interrupted, updated].forEach((folder) => utimesSync(folder, 0, 0));
  await restart();
  await until(() => !existsSync(outdated) && !existsSync(interrupted), 'the unused folders to go');
  assert.deepEqual(sandbox.privateEnvironments().sort(), [updated, underWay]);
});
