// Filling an entry by its action, and the file by its command.
import { after, before } from 'node:test';
import { Sandbox } from './sandbox';
import { freshSteps } from './step';
import type { Workbench } from './workbench';

const FILE = 'tflite-metadata.json';
const DIALECT = [
  { name: 'tfl.add_n', results: [{ name: 'sum', type: 'AnyType' }] },
  { name: 'tfl.atan2', operands: ['y', 'x'].map((name) => ({ name, type: 'AnyType' })) },
];

let sandbox: Sandbox;
let workbench: Workbench;

const feature = freshSteps(() => [sandbox, workbench]);

before(async () => {
  sandbox = new Sandbox();
  sandbox.provideServer();
  sandbox.write(FILE, JSON.stringify([{ name: 'AddN' }, { name: 'Atan2' }], null, 2));
  sandbox.write('mlir-metadata.json', JSON.stringify(DIALECT, null, 2));
  workbench = await sandbox.launch();
});

after(() => sandbox.dispose());

feature('an action fills an entry, and a command fills the rest', async () => {
  await workbench.openFile(FILE);
  await workbench.editor(FILE).getByText('"AddN"').click();
  await workbench.quickFix('Fill "AddN"');
  await workbench.waitForText(FILE, '"name": "sum"');
  await workbench.run('Netron Metadata: Fill the File from Its Sources');
  await workbench.notification(/Filled the file.*Atan2: Gets .* from mlir tfl.atan2/).waitFor();
  await workbench.waitForText(FILE, '"name": "y"');
});
