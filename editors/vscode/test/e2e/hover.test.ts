// Hovers on Netron's own entries, in the smallest box that VS Code gives them.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before } from 'node:test';
import { fromTestScript, Sandbox } from './sandbox';
import { step } from './step';
import { endsWithin, until, type Workbench } from './workbench';

const FIND_NETRON = 'from importlib.util import find_spec; print(find_spec("netron").submodule_search_locations[0])';
const OPERATORS = {
  onnx: ['Resize', 'LSTM', 'Conv', 'Attention'],
  pytorch: ['aten::conv2d', 'aten::lstm.input'],
  tf: ['Conv2D'],
  keras: ['LSTM'],
};

let sandbox: Sandbox;
let workbench: Workbench;

before(async () => {
  sandbox = new Sandbox();
  sandbox.provideServer();
  const netron = execFileSync(fromTestScript('PYTHON'), ['-c', FIND_NETRON], { encoding: 'utf8' }).trim();
  for (const [framework, names] of Object.entries(OPERATORS)) {
    const fileName = `${framework}-metadata.json`;
    const shipped: { name: string; module?: string }[] = JSON.parse(readFileSync(join(netron, fileName), 'utf8'));
    const standard = shipped.filter((entry) => !entry.module?.startsWith('com.'));
    const entries = names.map((name) => standard.findLast((entry) => entry.name.split('(')[0] === name));
    sandbox.write(fileName, JSON.stringify(entries, null, 2));
  }
  workbench = await sandbox.launch();
});

after(() => sandbox.dispose());

for (const [framework, names] of Object.entries(OPERATORS)) {
  for (const name of names) {
    step(`the hover on ${framework} ${name} is whole without scrolling`, () => [sandbox, workbench], async () => {
      const fileName = `${framework}-metadata.json`;
      await workbench.page.keyboard.press('Escape');
      await workbench.openFile(fileName);
      await workbench.goToMark(sandbox.read(fileName), `"name": "|${name}`);
      await workbench.waitForServer();
      const hover = await workbench.hover(name);
      const content = hover.locator('.markdown-hover', { hasText: ` · ${framework}` });
      await until(
        () => content.evaluate((element) => [...element.querySelectorAll('img')].every((image) => image.complete)),
        'the pictures to load',
      );
      // VS Code resizes the hover a moment after a picture has loaded.
      await until(() => endsWithin(content, hover), 'the whole text to be in sight');
    });
  }
}
