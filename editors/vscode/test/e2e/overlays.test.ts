// From a model in a folder without metadata to an overlay of one's own.
import assert from 'node:assert/strict';
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { after, before } from 'node:test';
import { fixClock, greyTitle, nodeTitle, openModel, previewPicture, selectedProblem } from './netron';
import { Sandbox } from './sandbox';
import { step } from './step';
import { until, type Workbench } from './workbench';

const OVERLAY = 'overlay-caffe-metadata.json';
const MODEL = `layer { name: "data" type: "Input" top: "a" }
layer { name: "act" type: "ReLU" bottom: "a" top: "b" }
layer { name: "own" type: "Gelu" bottom: "b" top: "c" }
`;

let sandbox: Sandbox;
let workbench: Workbench;
const current = (): [Sandbox, Workbench] => [sandbox, workbench];

const picture = () => previewPicture(workbench);

before(async () => {
  sandbox = new Sandbox();
  sandbox.provideServer();
  for (const name of readdirSync(sandbox.workspace).filter((file) => file.endsWith('-metadata.json'))) {
    rmSync(join(sandbox.workspace, name));
  }
  sandbox.write('digits.prototxt', MODEL);
  workbench = await sandbox.launch();
  await fixClock(workbench.page);
});

after(() => sandbox.dispose());

step('Add Entry creates the overlay, and the preview follows it', current, async () => {
  await openModel(workbench, 'Preview with a Model');
  await greyTitle(picture(), 'Gelu').waitFor();
  await openModel(workbench, 'Inspect a Model');
  await selectedProblem(workbench, 'Gelu').waitFor();
  await workbench.page.keyboard.press('Control+.');
  await workbench.waitForText(OVERLAY, '"name": "Gelu"');
  await nodeTitle(picture(), 'Gelu', 'activation').waitFor();
  await nodeTitle(picture(), 'ReLU', 'activation').waitFor();
});

step('a standard operator is overridden by completion, and leads to the base', current, async () => {
  const { keyboard } = workbench.page;
  await workbench.openFile(OVERLAY);
  await workbench.goTo(1, 2);
  await keyboard.press('Enter');
  await keyboard.type('ReLU');
  await workbench.suggestion('ReLU');
  await until(() => workbench.acceptIfSelected('ReLU'), 'ReLU at the top of the list');
  await workbench.waitForText(OVERLAY, '"name": "ReLU"');
  await keyboard.type('Pool');
  await keyboard.press('Escape');
  await nodeTitle(picture(), 'ReLU', 'pool').waitFor();
  await workbench.save(OVERLAY);
  assert.deepEqual(JSON.parse(sandbox.read(OVERLAY))[0], { name: 'ReLU', category: 'Pool' });
  await workbench.goToMark(sandbox.read(OVERLAY), '"Re|LU"');
  await workbench.hover('was "Activation"');
  await keyboard.press('Escape');
  await workbench.waitForFocus(OVERLAY);
  await keyboard.press('F12');
  await workbench.waitForText('caffe-metadata.json', '"name": "ReLU"');
});
