// The action on a file in which git has left conflict markers.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { after, before } from 'node:test';
import { Sandbox } from './sandbox';
import { freshSteps } from './step';
import type { Workbench } from './workbench';

const NAME = 'uff-metadata.json';
const CATEGORIES: Record<string, string> = { Conv: 'Layer', Own: 'Data', Pool: 'Pool', Relu: 'Activation' };
const asText = (entries: object[]) => `${JSON.stringify(entries, null, 2)}\n`;
const flat = (...names: string[]) => asText(names.map((name) => ({ name, category: CATEGORIES[name] })));
const wrapped = (...names: string[]) => asText(names.map((name) => ({ name, schema: { category: CATEGORIES[name] } })));

let sandbox: Sandbox;
let workbench: Workbench;

const feature = freshSteps(() => [sandbox, workbench]);

function git(...args: string[]): number | null {
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  return spawnSync('git', [...identity, ...args], { cwd: sandbox.workspace }).status;
}

function commit(text: string): void {
  sandbox.write(NAME, text);
  git('add', '-A');
  git('commit', '-m', 'Change');
}

before(async () => {
  sandbox = new Sandbox();
  sandbox.provideServer();
  sandbox.provide('git', `exec "${execFileSync('which', ['git'], { encoding: 'utf8' }).trim()}" "$@"`);
  git('init', '-b', 'ours');
  commit(wrapped('Pool', 'Conv'));
  git('checkout', '-b', 'theirs');
  commit(flat('Conv', 'Relu'));
  git('checkout', 'ours');
  commit(wrapped('Pool', 'Conv', 'Own'));
  assert.equal(git('merge', 'theirs'), 1);
  workbench = await sandbox.launch();
});

after(() => sandbox.dispose());

feature('conflict markers are merged by operator', async () => {
  await workbench.openFile(NAME);
  await workbench.quickFix('Merge by Operator');
  await workbench.notification('is merged by operator').waitFor();
  await workbench.save(NAME);
  assert.equal(sandbox.read(NAME), flat('Conv', 'Own', 'Relu'));
});
