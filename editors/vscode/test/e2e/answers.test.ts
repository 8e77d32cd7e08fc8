// Hover, the picker and the comparison, on Netron's own files.
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { after, before } from 'node:test';
import { fromTestScript, Sandbox } from './sandbox';
import { step } from './step';
import { endsWithin, until, type Workbench } from './workbench';

const TFLITE = 'tflite-metadata.json';
const ONNX = 'onnx-metadata.json';
const NCNN = 'ncnn-metadata.json';
const FIND_NETRON = 'import importlib.util as u; print(u.find_spec("netron").submodule_search_locations[0])';

let sandbox: Sandbox;
let workbench: Workbench;

function answer(name: string, fileName: string, marked: string, body: () => Promise<void>): void {
  step(
    name,
    () => [sandbox, workbench],
    async () => {
      await workbench.discardEditors();
      await workbench.openFile(fileName);
      await workbench.goToMark(sandbox.read(fileName), marked);
      await workbench.waitForServer();
      await body();
    },
  );
}

/** Waits until the cursor is in that file, on a line with this text. */
async function expectCursor(fileName: string, text: string): Promise<void> {
  await workbench.waitForFocus(fileName);
  const lines = sandbox.read(fileName).split('\n');
  await until(async () => {
    const status = await workbench.statusBar('editor.selection', 'Ln').innerText();
    return lines[Number(/Ln (\d+)/.exec(status)?.[1]) - 1]?.includes(text);
  }, `the cursor at ${text}`);
}

before(async () => {
  sandbox = new Sandbox();
  sandbox.provideServer();
  const netron = execFileSync(fromTestScript('PYTHON'), ['-c', FIND_NETRON], { encoding: 'utf8' }).trim();
  for (const name of fs.readdirSync(netron).filter((file) => file.endsWith('-metadata.json'))) {
    fs.copyFileSync(join(netron, name), join(sandbox.workspace, name));
  }
  workbench = await sandbox.launch();
});

after(() => sandbox.dispose());

answer("a hover's text is in sight, and its links lead to the equivalents", TFLITE, '"Con|v2D"', async () => {
  const hover = await workbench.hover('Also in');
  const link = hover.locator('a', { hasText: 'onnx Conv' }).last();
  await until(() => endsWithin(link, hover), 'the last line to be in sight');
  await link.click();
  await expectCursor(ONNX, '"name": "Conv"');
});

answer('the picker ranks the equivalents, and ends in the catch-alls', ONNX, '"name": "A|dd"', async () => {
  const rows = workbench.page.locator('.quick-input-list .monaco-list-row:visible');
  const input = await workbench.search('>Netron Metadata: Go to Equivalent', 'Go to Equivalent');
  await input.press('Enter');
  await rows.first().filter({ hasText: 'caffe2: Add' }).waitFor();
  await input.fill('ncnn');
  await rows.first().filter({ hasText: /ncnn: BinaryOp.*one of its modes/ }).click();
  await expectCursor(NCNN, '"name": "BinaryOp"');
});

answer('the comparison lines up the members, and its places are links', TFLITE, '"Con|v2D"', async () => {
  await workbench.run('Netron Metadata: Compare Operator Across Frameworks');
  const page = workbench.page.frameLocator('iframe.webview').frameLocator('#active-frame');
  await page.locator('tr', { hasText: 'armnn' }).filter({ hasText: 'Convolution2dLayer' }).waitFor();
  const strides = page.locator('tr', { has: page.getByRole('cell', { name: 'strides', exact: true }) });
  await strides.getByRole('link', { name: 'onnx', exact: true }).click();
  await expectCursor(ONNX, '"name": "strides"');
});
