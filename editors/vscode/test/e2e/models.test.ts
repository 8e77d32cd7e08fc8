// From a model that looks wrong to the picture that looks right. PATH has no Node here.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, before } from 'node:test';
import { fixClock, greyTitle, nodeTitle, openModel, previewPicture, selectedProblem } from './netron';
import { Sandbox } from './sandbox';
import { step } from './step';
import type { Workbench } from './workbench';

const CAFFE = 'caffe-metadata.json';

let sandbox: Sandbox;
let workbench: Workbench;
const current = (): [Sandbox, Workbench] => [sandbox, workbench];

const picture = () => previewPicture(workbench);
const row = (text: RegExp) => workbench.page.locator('.customview-tree .monaco-list-row', { hasText: text });
const sidebar = () => picture().locator('#sidebar');

/** Types a mark at the caret, and takes it back once the line reads as expected. */
async function expectCaret(fileName: string, marked: string): Promise<void> {
  await workbench.waitForFocus(fileName);
  await workbench.page.keyboard.type('@');
  await workbench.waitForText(fileName, marked);
  await workbench.page.keyboard.press('Control+Z');
}

/** Waits until the caret stands just after the name of an entry that was added. */
async function expectCaretAfterName(operator: string): Promise<void> {
  const member = `"name": "${operator}"`;
  await workbench.statusBar('editor.selection', new RegExp(`Col ${`    ${member}`.length + 1}\\b`)).waitFor();
  await expectCaret(CAFFE, `${member}@`);
}

/**
 * Folds the Explorer's files away, until the list's last row shows. Rows out of sight are not in the
 * page, and a click on a row that is half in sight scrolls the list and misses.
 */
async function showWholeList(): Promise<void> {
  const files = workbench.page.locator('.part.sidebar .pane-header').first();
  if ((await files.getAttribute('aria-expanded')) === 'true') {
    await files.click();
  }
  await workbench.page.locator('.customview-tree .monaco-list-row[data-last-element="true"]').waitFor();
}

/** Clicks a row about Pooling, which selects that name. A click is lost while the list is renewed. */
async function goToPooling(text: RegExp): Promise<void> {
  await workbench.summon(workbench.statusBar('editor.selection', '(9 selected)'), () => row(text).first().click());
  await workbench.waitForFocus(CAFFE);
}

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
  // The message is awaited first, as it hides itself after some seconds.
  await workbench.notification(/Netron [\d.]+ in .* was run/).waitFor();
  await greyTitle(picture(), 'InnerProduct').waitFor();
  await openModel(workbench, 'Inspect a Model');
  await selectedProblem(workbench, /^InnerProduct\s*no-entry · 2 nodes/).waitFor();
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
  await workbench.waitForFocus(CAFFE);
  const { keyboard } = workbench.page;
  for (const key of ['ArrowDown', 'End', 'ArrowLeft', 'Control+Backspace']) {
    await keyboard.press(key);
  }
  await keyboard.type('Drop');
  await nodeTitle(picture(), 'ReLU', 'drop').waitFor();
  // The new picture has not taken the keyboard.
  await keyboard.type('out');
  await nodeTitle(picture(), 'ReLU', 'dropout').waitFor();
  await sidebar().getByText('ReLU', { exact: true }).waitFor();
  await picture().locator('.graph-node.select', { hasText: 'ReLU' }).waitFor();
});

step('Ctrl+F reaches a picture that was drawn while the keyboard was elsewhere', current, async () => {
  await workbench.page.locator('.tab', { hasText: 'Netron: digits' }).click();
  await workbench.summon(sidebar().locator('.sidebar-find-query:focus'), () => workbench.page.keyboard.press('Control+F'));
  await workbench.page.keyboard.press('Escape');
  // The palette can still be opened from there.
  await workbench.run('View: Focus First Editor Group');
  await workbench.waitForFocus(CAFFE);
});

step('a selected node without an entry is offered one, and then leaves the list', current, async () => {
  await showWholeList();
  await row(/^BatchNorm\s*no-entry/).waitFor();
  await greyTitle(picture(), 'BatchNorm').click();
  await workbench.notification('has no entry').getByRole('button', { name: 'Add Entry' }).click();
  await nodeTitle(picture(), 'BatchNorm', 'normalization').waitFor();
  await row(/^BatchNorm\s*no-entry/).waitFor({ state: 'detached' });
  await expectCaretAfterName('BatchNorm');
});

step('a row of the list leads to its place', current, async () => {
  await goToPooling(/^Pooling\s*raw-enum/);
});

step('a row still leads to its entry after lines were typed above it', current, async () => {
  for (const key of ['Control+Home', 'End', 'Enter', 'Enter', 'Enter']) {
    await workbench.page.keyboard.press(key);
  }
  await workbench.statusBar('editor.selection', 'Ln 4,').waitFor();
  await goToPooling(/^Pooling\s*raw-enum/);
  await expectCaret(CAFFE, '"name": @,');
});

step('the entry has its quick fix again once a typo is undone', current, async () => {
  // The undo also took back the last Enter, and with it moved the caret to the top of the file.
  await goToPooling(/^Pooling\s*raw-enum/);
  await workbench.quickFix('Mend "Pooling"');
  await workbench.waitForText(CAFFE, 'PoolingParameter.PoolMethod');
});

step('the preview comes back when the window is reloaded', current, async () => {
  await workbench.run('File: Revert File');
  await workbench.page.locator('.tab.dirty').waitFor({ state: 'detached' });
  await greyTitle(picture(), 'InnerProduct').waitFor();
  await workbench.reload();
  await nodeTitle(picture(), 'ReLU', 'activation').waitFor();
  // The model may be drawn once more when the file's editor is back, and a click at that moment is lost.
  await workbench.summon(workbench.notification('has no entry'), () => greyTitle(picture(), 'BatchNorm').click());
});

step('a double click adds the entry once, to a file that is not open yet', current, async () => {
  await workbench.discardEditors();
  // A new window's server has not been told of the file.
  await workbench.reload();
  await workbench.waitUntilReady();
  await openModel(workbench, 'Inspect a Model');
  await selectedProblem(workbench, /^InnerProduct/).waitFor();
  await row(/^InnerProduct/).hover();
  await row(/^InnerProduct/).getByRole('button', { name: /^Add Entry/ }).dblclick();
  await row(/^InnerProduct\s*no-entry/).waitFor({ state: 'detached' });
  await expectCaretAfterName('InnerProduct');
  await workbench.save(CAFFE);
  assert.equal(sandbox.read(CAFFE).split('"InnerProduct"').length, 2);
  assert.equal(await workbench.notification('did not change').count(), 0);
});

step('a quick fix on the entry mends it, and one command writes all the rest', current, async () => {
  await showWholeList();
  await goToPooling(/^Pooling/);
  await workbench.quickFix('Mend "Pooling"');
  await workbench.waitForText(CAFFE, 'PoolingParameter.PoolMethod');
  await workbench.run('Netron Metadata: Add All Missing Entries');
  await row(/no-entry|raw-enum|unnamed-input/).first().waitFor({ state: 'detached' });
  await row(/^Netron [\d.]+ in .* was run/).waitFor();
});

step('a Core ML package is offered as one model', current, async () => {
  sandbox.write('net.mlpackage/Data/com.apple.CoreML/model.mlmodel', '');
  const input = await workbench.search('>Netron Metadata: Inspect a Model', 'Inspect a Model');
  await input.press('Enter');
  const rows = workbench.page.locator('.quick-input-list .monaco-list-row');
  // The list reuses the palette's rows, and a row's hidden separator keeps its text from there.
  await workbench.page.getByPlaceholder('The model to open').waitFor();
  const labels = rows.locator('.label-name', { hasText: 'mlpackage' });
  await labels.first().waitFor();
  assert.deepEqual(await labels.allTextContents(), ['net.mlpackage']);
  await workbench.page.keyboard.press('Escape');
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
