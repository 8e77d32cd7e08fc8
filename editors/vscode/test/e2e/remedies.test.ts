// New and stray files, notes, peeked files and the rules' explanations.
import assert from 'node:assert/strict';
import { after, before } from 'node:test';
import { Sandbox } from './sandbox';
import { freshSteps } from './step';
import { until, type Workbench } from './workbench';

const wrapped = (name: string) => ({ name, schema: { category: 'Data', bindings: [{ name: 'id' }] } });
const FIXTURES = {
  'empty-metadata.json': '',
  'myfw-metadata.json': '',
  'stray-metadata.json': '',
  'posts-metadata.json': '[{ "slug": "a", "title": "T" }]',
  'armnn-metadata.json': JSON.stringify(['A', 'B', 'C'].map(wrapped), null, 2),
  '.vscode/settings.json': '{\n  "metadata-ls.rules": {  }\n}\n',
};

let sandbox: Sandbox;
let workbench: Workbench;

const feature = freshSteps(() => [sandbox, workbench]);

async function quickFix(fileName: string, title: string): Promise<void> {
  const row = workbench.page.locator('.action-widget .monaco-list-row.action', { hasText: title });
  await workbench.page.locator('[id="status.problems"]:not([aria-label^="No Problems"])').waitFor();
  await workbench.editor(fileName).locator('.view-line').first().click({ position: { x: 1, y: 1 } });
  await workbench.openActions(row);
  await until(async () => {
    const isSelected = await row.and(workbench.page.locator('.focused')).isVisible();
    await workbench.page.keyboard.press(isSelected ? 'Enter' : 'ArrowDown');
    return isSelected;
  }, `${title} to be selected`);
}

before(async () => {
  sandbox = new Sandbox();
  sandbox.provideServer();
  Object.entries(FIXTURES).forEach(([name, text]) => sandbox.write(name, text));
  workbench = await sandbox.launch();
});

after(() => sandbox.dispose());

feature('an empty file gets a starter by a fix', async () => {
  await workbench.openFile('empty-metadata.json');
  await quickFix('empty-metadata.json', 'Start with a first entry');
  await workbench.waitForText('empty-metadata.json', '"name": "MyOperator"');
});

feature('an entry without its list is wrapped', async () => {
  await workbench.openFile('myfw-metadata.json');
  await workbench.page.keyboard.insertText('{ "name": "Conv" oops,,');
  await workbench.problems((rows) => rows.some((row) => row.includes('`[`')));
  await quickFix('myfw-metadata.json', 'Wrap in [ ]');
  await workbench.waitForText('myfw-metadata.json', ']');
});

feature("a new file goes back to JSON once it is plainly another tool's", async () => {
  await workbench.openFile('stray-metadata.json');
  await workbench.waitForLanguage('stray-metadata.json', 'netron-metadata');
  await workbench.page.keyboard.insertText('{ "title": "Flowers" oops,,');
  await workbench.waitForLanguage('stray-metadata.json', 'json');
  await workbench.openFile('posts-metadata.json');
  await workbench.waitForLanguage('posts-metadata.json', 'json');
});

feature("a migration's notes are links into the new text", async () => {
  await workbench.openFile('armnn-metadata.json');
  const rows = await workbench.problems((found) => found.some((row) => row.includes('legacy-layout')));
  assert.match(rows.join(), /the action "Migrate to the Current Layout"/);
  await workbench.run('Netron Metadata: Migrate to the Current Layout');
  await workbench.notification('3 notes').getByRole('button', { name: 'Show Notes' }).click();
  await workbench.page.locator('.detected-link').nth(2).click({ modifiers: ['Control'] });
  await workbench.statusBar('editor.selection', 'Ln 11,').waitFor();
  await workbench.waitForFocus('armnn-metadata.json');
  await workbench.page.keyboard.press('End');
  await workbench.page.keyboard.insertText(' here');
  await workbench.waitForText('armnn-metadata.json', '"name": "C", here');
});

feature("a peeked file's problems go with the peek", async () => {
  await workbench.openFile('tflite-metadata.json');
  await workbench.goToMark(sandbox.read('tflite-metadata.json'), '"Fully|Connected"');
  const peeked = workbench.page.locator('.peekview-widget .monaco-editor[data-uri$="coreml-metadata.json"]');
  await workbench.summon(peeked, async () => {
    await workbench.page.keyboard.press('Escape');
    await workbench.run('Peek Definition');
  });
  await workbench.page.locator('[id="status.problems"]:not([aria-label^="No Problems"])').waitFor();
  await workbench.page.locator('.peekview-widget .codicon-close').click();
  // Far sooner than VS Code closes the document, which is after three minutes.
  await workbench.page.locator('[id="status.problems"][aria-label^="No Problems"]').waitFor({ timeout: 60_000 });
  await workbench.openFile('coreml-metadata.json');
  await workbench.problems((rows) => rows.length > 0);
});

feature("a finding's code opens its explanation", async () => {
  await workbench.openFile('coreml-metadata.json');
  await workbench.run('View: Focus Problems');
  await workbench.page.locator('.markers-panel').getByText('unknown-category', { exact: true }).click();
  const preview = workbench.page.frameLocator('iframe.webview').frameLocator('#active-frame');
  const heading = preview.locator('h2#unknown-category');
  await until(
    // Looking fails if the preview replaces its frame at that moment.
    () => heading.evaluate((element) => Math.abs(element.getBoundingClientRect().top) < 100).catch(() => false),
    'the rule at the top of the preview',
  );
  await workbench.hidePanel();
  await workbench.run('View: Close All Editors');
});

feature("the settings complete the rules' names", async () => {
  await workbench.openFile('settings.json');
  await workbench.goTo(2, 25);
  await workbench.page.keyboard.type('"unknown-cat');
  await workbench.suggestion('unknown-category');
});
