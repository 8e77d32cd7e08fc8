// The walkthrough's commands, and both forms of `metadata-ls bundle`, with the result seen in a browser.
import assert from 'node:assert/strict';
import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { afterEach, beforeEach, test } from 'node:test';
import type { Browser, Page } from 'playwright-core';
import { fromTestScript, launchBrowser } from './sandbox';
import { TIMEOUT_MS, until } from './workbench';

const DOCS = resolve('../../docs');
const MODEL = 'model.onnx';
const OVERLAY = 'overlay-onnx-metadata.json';
const BLUE = 'rgb(51, 85, 136)';
const RED = 'rgb(112, 41, 33)';
const GREEN = 'rgb(51, 85, 68)';
// A released Netron calls other hosts. Playwright's routes could refuse those too, but they switch off
// the browser's cache, which is under test.
const ONLY_THIS_MACHINE = ['--no-proxy-server', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];
const AUTHOR = { ...process.env, PATH: dirname(fromTestScript('METADATA_LS')) + delimiter + process.env.PATH };
const COLLEAGUE = { PATH: process.env.PATH, PYTHONUNBUFFERED: '1' };

let browser: Browser;
let page: Page;
let root: string;
let folder: string;
let server: ChildProcess | undefined;
let hosts: Set<string>;

function shell(script: string, cwd = folder, env: NodeJS.ProcessEnv = AUTHOR): string {
  return execFileSync('bash', ['--norc', '-ec', `exec 2>&1\n${script}`], { cwd, env, encoding: 'utf8' });
}

/** Starts a command that serves a page, and returns the address that it prints. */
async function serve(command: string, cwd: string): Promise<string> {
  server = spawn('bash', ['--norc', '-c', `exec ${command} 2>&1`], { cwd, env: COLLEAGUE });
  let output = '';
  server.stdout?.on('data', (data) => (output += data));
  const port = await until(
    () => /http:\/\/[\w.]+:(\d+)\D/.exec(output)?.[1],
    () => `the address in:\n${output}`,
  );
  return `http://127.0.0.1:${port}/`;
}

async function visit(url: string): Promise<void> {
  // Under the fixed clock the consent may have expired or not, so it is always asked for anew.
  await page.context().clearCookies();
  await page.goto(url);
  await page.getByRole('button', { name: 'Accept' }).click();
}

async function colourOf(operator: string): Promise<string> {
  await page.locator('.node-item-type', { hasText: operator }).waitFor();
  // Netron disables `eval`, which Playwright's own `evaluate` needs.
  const session = await page.context().newCDPSession(page);
  const { result } = await session.send('Runtime.evaluate', {
    expression: `getComputedStyle([...document.querySelectorAll('.node-item-type')]
      .find((title) => title.textContent.includes('${operator}')).querySelector('path')).fill`,
  });
  return result.value;
}

/** Returns the code blocks of each numbered step of the walkthrough. */
function walkthrough(): { language: string; code: string }[][] {
  const sections = fs.readFileSync(join(DOCS, 'walkthrough.md'), 'utf8').split(/^## \d+\. /m).slice(1);
  return sections.map((section) =>
    [...section.matchAll(/^```(\w+)\n(.*?)^```/gms)].map(([, language = '', code = '']) => ({ language, code })),
  );
}

/** Runs the commands of a console block. Each must print what the page shows, up to a final `...`. */
function replay(transcript: string): void {
  for (const step of transcript.split(/^\$ /m).slice(1)) {
    const [command = '', ...shown] = step.trim().split('\n');
    // Exit code 1 only says that something was found, which the output then shows.
    const output = shell(`${command} || test $? = 1`);
    for (const line of shown) {
      assert.ok(output.includes(line.replace(/\.\.\.$/, '')), `${command} does not print\n${line}\nbut\n${output}`);
    }
  }
}

beforeEach(async () => {
  root = fs.mkdtempSync(join(tmpdir(), 'bundle-'));
  folder = join(root, 'author');
  fs.mkdirSync(folder);
  fs.copyFileSync(join(DOCS, MODEL), join(folder, MODEL));
  browser = await launchBrowser(...ONLY_THIS_MACHINE);
  page = await browser.newPage({ viewport: { width: 760, height: 420 }, deviceScaleFactor: 1.5 });
  page.setDefaultTimeout(TIMEOUT_MS);
  // A release refuses to draw once it is 180 days old.
  await page.clock.setFixedTime('2026-12-01');
  hosts = new Set();
  page.on('response', (response) => hosts.add(new URL(response.url()).hostname));
});

afterEach(async () => {
  await browser.close();
  if (server?.kill()) {
    await once(server, 'exit');
  }
  server = undefined;
  fs.rmSync(root, { recursive: true, force: true });
});

test("the walkthrough leads from an empty folder to the colleague's Netron", async () => {
  const steps = walkthrough();
  const [install] = steps.pop() ?? [];
  for (const { language, code } of steps.flat()) {
    if (language === 'json') {
      // The reader is told to add three lines, so the rest must be what the command wrote.
      const [{ category, inputs, outputs, ...rest }] = JSON.parse(code);
      assert.ok(category && inputs && outputs);
      assert.deepEqual(JSON.parse(fs.readFileSync(join(folder, OVERLAY), 'utf8')), [rest]);
      fs.writeFileSync(join(folder, OVERLAY), code);
    } else {
      assert.equal(language, 'console');
      replay(code);
    }
  }

  const colleague = join(root, 'colleague');
  fs.mkdirSync(colleague);
  shell(`cp dist/*.whl ${MODEL} ../colleague`);
  fs.rmSync(folder, { recursive: true });
  const commands = install?.code.trim().split('\n') ?? [];
  const netron = commands.pop() ?? '';
  shell(commands.join('\n'), colleague, COLLEAGUE);
  assert.doesNotMatch(shell('viewer/bin/pip list', colleague, COLLEAGUE), /metadata/);
  await visit(await serve(netron, colleague));
  assert.deepEqual([await colourOf('SoftGate'), await colourOf('Conv')], [RED, BLUE]);
  assert.deepEqual([...hosts], ['127.0.0.1']);
  if (process.env.SCREENSHOTS) {
    await page.screenshot({ path: join(process.env.SCREENSHOTS, 'walkthrough-colleague.png') });
  }
});

test('a static server shows the own colour, and that of the next bundle on the next visit', async () => {
  const bundle = (category: string) => {
    const entry = { name: 'SoftGate', module: 'org.acme', version: 1, category };
    fs.writeFileSync(join(folder, OVERLAY), JSON.stringify([entry]));
    shell('metadata-ls bundle site');
  };
  bundle('Activation');
  // A browser reuses a file for longer the older it is, so this bundle is made a month old.
  for (const name of fs.readdirSync(join(folder, 'site'))) {
    const path = join(folder, 'site', name);
    const earlier = fs.statSync(path).mtimeMs / 1000 - 30 * 24 * 60 * 60;
    fs.utimesSync(path, earlier, earlier);
  }
  const url = await serve('python3 -m http.server --bind 127.0.0.1 0', join(folder, 'site'));
  await visit(url);
  const chooser = page.waitForEvent('filechooser');
  await page.getByRole('button', { name: 'Open Model' }).click();
  await (await chooser).setFiles(join(folder, MODEL));
  assert.deepEqual([await colourOf('SoftGate'), await colourOf('Conv')], [RED, BLUE]);

  shell(`cp ${MODEL} site`);
  bundle('Normalization');
  await visit(`${url}?url=${MODEL}`);
  assert.deepEqual([await colourOf('SoftGate'), await colourOf('Conv')], [GREEN, BLUE]);
  assert.deepEqual([...hosts], ['127.0.0.1']);
});
