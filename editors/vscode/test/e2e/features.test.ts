// The features, commands and settings, with the server under test on PATH.
import assert from 'node:assert/strict';
import { after, before } from 'node:test';
import { Sandbox } from './sandbox';
import { freshSteps } from './step';
import { until, type Workbench } from './workbench';

const COREML = 'coreml-metadata.json';
const TFLITE = 'tflite-metadata.json';

const TIDY = `[
  {
    "name": "Tidy",
    "category": "Layer",
    "attributes": [
      { "name": "transposed", "type": "boolean", "default": true }
    ]
  },
  {
    "name": "Sloppy",
    "category": "Shape"
  }
]
`;
const FIXTURES = {
  'sloppy-metadata.json': TIDY.replace(
    '"name": "Sloppy",\n    "category": "Shape"',
    '"name":"Sloppy",   "category":"Shape"',
  ),
  'comma-metadata.json': TIDY.replace('"Shape"', '"Shape",'),
  'unfixed-metadata.json': TIDY.replace('"Shape"', '"Shape",'),
  'armnn-metadata.json':
    '[\n  {\n    "name": "InputLayer",\n    "schema": {\n      "category": "Data",\n      "bindings": [\n        { "name": "id" }\n      ]\n    }\n  }\n]\n',
  'ncnn-metadata.json': TIDY,
  'unsorted-metadata.json': JSON.stringify(
    ['Zeta', ...Array.from({ length: 40 }, (_, index) => `Op${index + 10}`)].map((name) => ({ name })),
    null,
    2,
  ),
  '../elsewhere/mnn-metadata.json': '[{ "name": "Tidy", "description": "Lies in a folder far away." }]',
};

let sandbox: Sandbox;
let workbench: Workbench;

const feature = freshSteps(() => [sandbox, workbench]);

async function openAt(fileName: string, marked: string): Promise<void> {
  await workbench.openFile(fileName);
  await workbench.goToMark(sandbox.read(fileName), marked);
  await workbench.waitForServer();
}

function count(rows: string[], code: string): number {
  return rows.filter((row) => row.includes(code)).length;
}

async function saveUntilTidy(fileName: string): Promise<void> {
  await workbench.openFile(fileName);
  await workbench.waitForServer('generic: 2 operators');
  await workbench.page.keyboard.press('Control+S');
  await until(
    () => sandbox.read(fileName) === TIDY,
    () => `a tidy file, not ${sandbox.read(fileName)}`,
  );
  await workbench.page.locator('.tab.dirty').waitFor({ state: 'detached' });
}

before(async () => {
  sandbox = new Sandbox({
    '[netron-metadata]': {
      'editor.formatOnSave': true,
      'editor.codeActionsOnSave': { 'source.fixAll': 'explicit' },
    },
  });
  sandbox.provideServer();
  Object.entries(FIXTURES).forEach(([name, text]) => sandbox.write(name, text));
  workbench = await sandbox.launch();
});

after(() => sandbox.dispose());

feature('each mistake is marked once', async () => {
  await openAt(COREML, '"category": "Pol"\n  }|');
  const rows = await workbench.problems((found) => found.length >= 4);
  const counts = ['duplicate-operator', 'unknown-key', 'unknown-category'].map((code) => count(rows, code));
  assert.deepEqual(counts, [2, 1, 1], 'one for each duplicate, the key and the category');
  assert.equal(rows.length, 4);
  const squiggles = workbench.editor(COREML).locator('.squiggly-error, .squiggly-warning, .squiggly-info');
  await until(async () => (await squiggles.count()) === 4, 'four squiggles');
  await workbench.run('View: Focus Active Editor Group');
  await workbench.waitForFocus(COREML);
  await workbench.page.keyboard.press('Alt+F8');
  const explanation = workbench.page.locator('.marker-widget', { hasText: 'ignores the one on line 3' });
  await explanation.waitFor();
  await workbench.screenshot('diagnostics.png', explanation);
});

feature('a quick fix corrects the misspelt key', async () => {
  await openAt(COREML, '"inp|tus"');
  // Diagnostics that arrive later would cancel the menu.
  await workbench.editor(COREML).locator('.squiggly-warning').first().waitFor();
  await workbench.quickFix('inputs');
  await workbench.waitForText(COREML, '"inputs": [');
  await workbench.problems((rows) => rows.length === 3 && count(rows, 'unknown-key') === 0);
});

feature('the caret goes with an entry that is moved to its sorted place', async () => {
  await openAt('unsorted-metadata.json', '"Ze|ta"');
  await workbench.quickFix('sorted place');
  await workbench.statusBar('editor.selection', 'Ln 123,').waitFor();
  await workbench.page.keyboard.type('@');
  await workbench.waitForText('unsorted-metadata.json', '"Ze@ta"');
});

feature('a category is completed', async () => {
  await openAt(COREML, '"category": |"Pol"');
  await workbench.page.keyboard.press('Shift+End');
  await workbench.page.keyboard.press('Delete');
  await workbench.page.keyboard.type('"');
  const pool = await workbench.suggestion('Pool');
  await workbench.screenshot('completion.png', workbench.page.locator('.suggest-widget.visible'));
  await pool.click();
  await workbench.waitForText(COREML, '"category": "Pool"');
  await workbench.problems((rows) => rows.length === 3 && count(rows, 'unknown-category') === 0);
});

feature('a type is completed', async () => {
  await openAt(TFLITE, '"axis", "type": "int|32"');
  await (await workbench.suggestion('int64')).click();
  await workbench.waitForText(TFLITE, '"axis", "type": "int64", "default"');
});

feature("an operator's hover has its documentation and a picture of its node", async () => {
  await openAt(TFLITE, '"Con|v2D"');
  const hover = await workbench.hover('Slides a bank of filters');
  const picture = hover.locator('img[src^="data:image/svg+xml"]').last();
  await until(
    () => picture.evaluate((image: HTMLImageElement) => image.naturalWidth > 0),
    'the picture to load',
  );
  await workbench.screenshot('hover.png', hover);
});

feature("F12 opens the operator in another framework's file", async () => {
  await openAt(TFLITE, '"Fully|Connected"');
  await workbench.page.keyboard.press('F12');
  await workbench.editor(COREML).waitFor();
  const line =
    sandbox
      .read(COREML)
      .split('\n')
      .findIndex((text) => text.includes('innerProduct')) + 1;
  await workbench.statusBar('editor.selection', `Ln ${line},`).waitFor();
});

feature('the symbol search narrows to the framework that follows the name', async () => {
  await workbench.pick('#conv caffe', /Convolution.*caffe-metadata/);
  await workbench.editor('caffe-metadata.json').waitFor();
});

feature('the symbol search narrows to the framework that comes first', async () => {
  await workbench.pick('#coreml conv', /convolution.*coreml-metadata/);
  await workbench.editor('coreml-metadata.json').waitFor();
});

feature('the status item names the framework and counts its operators', async () => {
  await workbench.openFile(TFLITE);
  await workbench.languageStatus('tflite: 5 operators');
});

feature('saving formats', () => saveUntilTidy('sloppy-metadata.json'));

feature('saving applies the safe fixes', () => saveUntilTidy('comma-metadata.json'));

feature('the fix-all command', async () => {
  await workbench.openFile('unfixed-metadata.json');
  await workbench.problems((rows) => rows.length === 1);
  await workbench.run('Netron Metadata: Apply All Safe Fixes');
  await workbench.notification('Applied the safe fixes').waitFor();
  await workbench.problems((rows) => rows.length === 0);
});

feature('the migrate command says what it dropped', async () => {
  await workbench.openFile('armnn-metadata.json');
  await workbench.problems((rows) => count(rows, 'legacy-layout') === 1);
  await workbench.run('Netron Metadata: Migrate to the Current Layout');
  await workbench.notification(/Migrated the file.*bindings/).waitFor();
  await workbench.problems((rows) => count(rows, 'legacy-layout') === 0);
});

feature('settings apply without a restart', async () => {
  await workbench.openFile(COREML);
  await workbench.problems((rows) => count(rows, 'duplicate-operator') === 2);
  await openAt('ncnn-metadata.json', '"Ti|dy"');
  const inlayHint = workbench.editor('ncnn-metadata.json').locator('.view-line [class*="dyn-rule"]').first();
  await inlayHint.waitFor();

  sandbox.setWorkspaceSettings({
    'metadata-ls.rules': { 'duplicate-operator': 'off' },
    'metadata-ls.referencePaths': ['../elsewhere'],
    'metadata-ls.inlayHints': false,
  });
  await inlayHint.waitFor({ state: 'detached' });
  await workbench.hover('Lies in a folder far away');
  await workbench.problems((rows) => rows.length === 2 && count(rows, 'duplicate-operator') === 0);
  assert.equal(sandbox.serverStarts().length, 1);
});

feature('the log is shown', async () => {
  // Only the lines in sight are in the page, and which those are depends on when the log was read.
  const lines = workbench.page.locator('.panel .output-view .view-line');
  // In a window's first seconds VS Code may drop the request to show a log.
  await workbench.summon(lines.filter({ hasText: /metadata[-_]ls/ }), () => workbench.run('Netron Metadata: Show Log'));
  await workbench.hidePanel();
});
