// The shared table of typing cases, by keyboard alone.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { after, before } from 'node:test';
import { fromTestScript, Sandbox } from './sandbox';
import { step } from './step';
import { SUGGESTIONS, until, type Workbench } from './workbench';

interface Case {
  name: string;
  path: string;
  line: number;
  lead: string;
  steps: [keyof typeof STEPS, string][];
  after: string;
}

const sandbox = new Sandbox();
let workbench: Workbench;
let openFolder = '';

const STEPS = {
  type: (text: string) => workbench.page.keyboard.type(text),
  async ask() {
    const { page } = workbench;
    // A late answer may open the list just after Escape, which is then pressed again.
    await until(async () => {
      await page.keyboard.press('Escape');
      return page.locator('.suggest-widget.visible').isHidden();
    }, 'the list to close');
    await page.keyboard.press('Control+Space');
  },
  // Only the rows in sight are in the page, so the label may not be yet.
  see: () => workbench.page.locator(SUGGESTIONS).first().waitFor(),
  async choose(label: string) {
    await until(async () => {
      await STEPS.see();
      if (await workbench.acceptIfSelected(label)) {
        return true;
      }
      await workbench.pressIfShown('ArrowDown', SUGGESTIONS);
      return false;
    }, `${label} in the list`);
  },
};

async function open({ path, line, lead }: Case): Promise<void> {
  const name = basename(path);
  if (dirname(path) !== openFolder) {
    openFolder = dirname(path);
    workbench = await workbench.openFolder(openFolder);
    await workbench.openFile(name);
    await workbench.waitForServer();
  }
  await workbench.pick(`${name}:${line}:${lead.length + 1}`, name);
  await workbench.waitForFocus(name);
  await workbench.statusBar('editor.selection', `Ln ${line},`).waitFor();
}

before(async () => {
  sandbox.provideServer();
  workbench = await sandbox.launch();
});

after(() => sandbox.dispose());

const table = execFileSync(fromTestScript('PYTHON'), ['../typing/cases.py', sandbox.root], { encoding: 'utf8' });
for (const typingCase of JSON.parse(table) as Case[]) {
  step(
    typingCase.name,
    () => [sandbox, workbench],
    async () => {
      await open(typingCase);
      for (const [action, argument] of typingCase.steps) {
        await STEPS[action](argument);
      }
      await workbench.save(basename(typingCase.path));
      assert.equal(readFileSync(typingCase.path, 'utf8'), typingCase.after);
    },
  );
}

const UNNAMED = '[\n  { "name": "" }\n]\n';

/** A new window, and so a new server, on a folder in which `Conv` can be completed. */
async function openUnnamedEntry(folderName: string, holdName: string, serverScript: string) {
  const folder = join(sandbox.root, folderName);
  const [path, hold] = [join(folder, 'caffe-metadata.json'), join(folder, holdName)];
  mkdirSync(folder);
  writeFileSync(path, UNNAMED);
  writeFileSync(hold, '');
  writeFileSync(join(folder, 'om-metadata.json'), '[{ "name": "Conv" }]');
  const server = fromTestScript('METADATA_LS');
  sandbox.provide('metadata-ls', `[ "$1" = --stdio ] || exec "${server}" "$@"\nHOLD="${hold}"\n${serverScript}`);
  workbench = await workbench.openFolder(folder);
  await workbench.openFile(basename(path));
  await workbench.goTo(2, '  { "name": "'.length + 1);
  return { path, release: () => rmSync(hold) };
}

async function acceptConv(path: string): Promise<void> {
  await STEPS.choose('Conv');
  await workbench.save(basename(path));
  assert.equal(readFileSync(path, 'utf8'), UNNAMED.replace('""', '"Conv"'));
}

/** Long enough for VS Code to send the request that a letter causes. */
const KEY_INTERVAL_MS = 300;

step(
  'a list comes when typing overtakes its request',
  () => [sandbox, workbench],
  async () => {
    // This server's index, for which completion waits, stops at a file that has a `.hold` beside it.
    const rigged = `exec "${fromTestScript('PYTHON')}" "${resolve('../../tests/protocol/rigged_server.py')}"`;
    const { path, release } = await openUnnamedEntry('overtaken', 'om-metadata.hold', rigged);
    await workbench.waitForServer();
    await workbench.page.keyboard.type('Conv', { delay: KEY_INTERVAL_MS });
    release();
    await acceptConv(path);
  },
);

step(
  'a list comes for a letter that is typed before the server has started',
  () => [sandbox, workbench],
  async () => {
    const late = `while [ -e "$HOLD" ]; do /bin/sleep 0.1; done\nexec "${fromTestScript('METADATA_LS')}" "$@"`;
    const { path, release } = await openUnnamedEntry('early', 'hold', late);
    // The extension must be running to hold the request back.
    await workbench.waitForServer('starting');
    await workbench.page.keyboard.type('C', { delay: KEY_INTERVAL_MS });
    release();
    await acceptConv(path);
  },
);
