// Which server runs, and what the user is told when none can. Each step builds on the one before.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { after, before } from 'node:test';
import { fromTestScript, Sandbox } from './sandbox';
import { step } from './step';
import { INSTALL_TIMEOUT_MS, until, type Workbench } from './workbench';

const RUN_SERVER = `exec "${fromTestScript('METADATA_LS')}" "$@"`;

let sandbox: Sandbox;
let workbench: Workbench;
const current = (): [Sandbox, Workbench] => [sandbox, workbench];

async function expectOnlyMessage(text: string): Promise<void> {
  await workbench.notification(text).waitFor({ timeout: INSTALL_TIMEOUT_MS });
  await until(async () => (await workbench.notification('metadata-ls').count()) === 1, 'a single message');
}

async function retry(): Promise<void> {
  await workbench.notification('metadata-ls').getByText('Retry', { exact: true }).click();
}

async function expectServer(program: string): Promise<void> {
  await until(() => sandbox.serverStarts().at(-1) === program, `${program} to start`);
  await workbench.problems((rows) => rows.length > 0);
}

before(async () => {
  sandbox = new Sandbox();
  sandbox.provide('python3', 'echo Python 3.10.12');
  sandbox.write('tools/metadata-ls', `#!/bin/sh\n: > "$0.ran"\n${RUN_SERVER}\n`, 0o755);
  sandbox.setWorkspaceSettings({ 'metadata-ls.path': join(sandbox.workspace, 'tools/metadata-ls') });
  workbench = await sandbox.launch({ trusted: false });
});

after(() => sandbox.dispose());

step('without Python 3.11 there is one message', current, async () => {
  await workbench.openFile('tflite-metadata.json');
  await workbench.openFile('coreml-metadata.json');
  await expectOnlyMessage('needs Python 3.11 or newer');
  await workbench.languageStatus('not running');
  await workbench.page.keyboard.press('Escape');
});

step('a Python without venv is told apart', current, async () => {
  sandbox.provide('python3', '[ "$1" = --version ] && echo Python 3.12.3');
  await workbench.run('Notifications: Clear All Notifications');
  await workbench.run('Netron Metadata: Restart Server');
  await expectOnlyMessage('install python3-venv');
});

for (const [outcome, status] of Object.entries({ fails: 1, 'installs nothing': 0 })) {
  step(`a pip that ${outcome} gives one message and leaves nothing behind`, current, async () => {
    // Creates the environment, whose folder is the last argument, with a pip that only exits.
    const create = `"${fromTestScript('PYTHON')}" "$@" --without-pip; for last; do :; done`;
    const addPip = `cd "$last"/lib/*/site-packages && echo 'exit(${status})' >pip.py`;
    sandbox.provide('python3', `[ "$1" = --version ] && echo Python 3.12.3 && exit; ${create}; ${addPip}`);
    const attempts = () => sandbox.log().split('could not install its server').length;
    const earlier = attempts();
    await retry();
    await until(() => attempts() > earlier, 'the install to fail');
    await expectOnlyMessage('could not install its server');
    assert.deepEqual(sandbox.privateEnvironments(), []);
  });
}

step('metadata-ls on PATH is used as it is', current, async () => {
  sandbox.provideServer();
  await retry();
  await expectServer(join(sandbox.bin, 'metadata-ls'));
  assert.deepEqual(sandbox.privateEnvironments(), []);
});

step("the workspace's executable runs only once the workspace is trusted", current, async () => {
  assert.ok(!existsSync(join(sandbox.workspace, 'tools/metadata-ls.ran')));
  await workbench.run('Workspaces: Manage Workspace Trust');
  await workbench.page
    .locator('.workspace-trust-editor')
    .getByRole('button', { name: /^Trust\b/ })
    .first()
    .click();
  await expectServer(join(sandbox.workspace, 'tools/metadata-ls'));
});

step('a wrong path is named, and correcting it is enough', current, async () => {
  sandbox.setWorkspaceSettings({ 'metadata-ls.path': 'tools/missing' });
  await expectOnlyMessage('tools/missing, which is not a working metadata-ls');
  await workbench.problems((rows) => rows.length === 0);
  sandbox.setWorkspaceSettings({ 'metadata-ls.path': '${workspaceFolder}/tools/metadata-ls' });
  await workbench.problems((rows) => rows.length > 0);
});

step('clearing a wrong path takes its message back', current, async () => {
  sandbox.setWorkspaceSettings({ 'metadata-ls.path': 'tools/absent' });
  await expectOnlyMessage('tools/absent, which is not a working metadata-ls');
  sandbox.setWorkspaceSettings({});
  await expectServer(join(sandbox.bin, 'metadata-ls'));
  await workbench.run('Notifications: Show Notifications');
  const center = workbench.page.locator('.notifications-center.visible');
  await center.waitFor();
  await center.getByText('tools/absent').waitFor({ state: 'detached' });
});
