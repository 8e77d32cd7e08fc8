// From a model that looks wrong to the picture that looks right. PATH has no Node here.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, before } from 'node:test';
import { fixClock, greyTitle, nodeTitle, openModel } from './netron';
import { Sandbox } from './sandbox';
import { step } from './step';
import type { Workbench } from './workbench';

const CAFFE = 'caffe-metadata.json';

let sandbox: Sandbox;
let workbench: Workbench;
const current = (): [Sandbox, Workbench] => [sandbox, workbench];

const picture = () =>
  workbench.page
    .frameLocator('iframe.webview')
    .frameLocator('#active-frame')
    .frameLocator('iframe[title="Netron"]')
    .frameLocator('iframe.shown');
const row = (text: RegExp) => workbench.page.locator('.customview-tree .monaco-list-row', { hasText: text });

async function launch(trusted: boolean): Promise<void> {
  workbench = await sandbox.launch({ trusted });
  await fixClock(workbench.page);
  await workbench.openFile(CAFFE);
}

before(async () => {
  sandbox = new Sandbox();
  sandbox.provideServer();
  // Every command would fail with this checkout.
  sandbox.setWorkspaceSettings({ 'metadata-ls.netron': sandbox.workspace });
  await launch(true);
});

after(() => sandbox.dispose());

step('a grey node gets its entry and then its colour, by keys alone', current, async () => {
  const saved = sandbox.read(CAFFE);
  await openModel(workbench, 'Preview with a Model');
  await greyTitle(picture(), 'InnerProduct').waitFor();
  await openModel(workbench, 'Inspect a Model');
  await row(/^InnerProduct\s*no-entry · 2 nodes/).and(workbench.page.locator('.focused.selected')).waitFor();
  await workbench.page.keyboard.press('Control+.');
  await nodeTitle(picture(), 'InnerProduct', 'layer').waitFor();
  await row(/^InnerProduct/).waitFor({ state: 'detached' });
  await greyTitle(picture(), 'BatchNorm').waitFor();
  await workbench.waitForText(CAFFE, '"InnerProduct"');
  assert.equal(sandbox.read(CAFFE), saved);
  if (process.env.SCREENSHOTS) {
    await workbench.page.setViewportSize({ width: 1310, height: 640 });
    await workbench.page.screenshot({ path: join(process.env.SCREENSHOTS, 'preview.png') });
  }
});

step('a selected node leads to its entry, and the preview follows the typing there', current, async () => {
  await nodeTitle(picture(), 'ReLU').click();
  await workbench.statusBar('editor.selection', '(6 selected)').waitFor();
  const { keyboard } = workbench.page;
  for (const key of ['ArrowDown', 'End', 'ArrowLeft', 'Control+Backspace']) {
    await keyboard.press(key);
  }
  await keyboard.type('Drop');
  await nodeTitle(picture(), 'ReLU', 'drop').waitFor();
  // The new picture has not taken the keyboard.
  await keyboard.type('out');
  await nodeTitle(picture(), 'ReLU', 'dropout').waitFor();
});

step('a selected node without an entry is offered one', current, async () => {
  await greyTitle(picture(), 'BatchNorm').click();
  await workbench.notification('has no entry').getByRole('button', { name: 'Add Entry' }).click();
  await nodeTitle(picture(), 'BatchNorm', 'normalization').waitFor();
});

step('a row of the list leads to its place, and all missing entries can be added', current, async () => {
  await workbench.run('Netron Metadata: Add All Missing Entries');
  await nodeTitle(picture(), 'Softmax', 'activation').waitFor();
  await row(/no-entry/).first().waitFor({ state: 'detached' });
  await row(/^Pooling\s*raw-enum/).click();
  await workbench.statusBar('editor.selection', '(9 selected)').waitFor();
});

step("the user's own checkout is run, but not in an untrusted workspace", current, async () => {
  await sandbox.dispose();
  sandbox = new Sandbox({ 'metadata-ls.netron': '/no/such/checkout' });
  sandbox.provideServer();
  await launch(false);
  await openModel(workbench, 'Inspect a Model');
  await row(/^InnerProduct/).waitFor();
  await sandbox.quit();
  await launch(true);
  await openModel(workbench, 'Inspect a Model');
  await workbench.notification('/no/such/checkout has no view.js').waitFor();
});
