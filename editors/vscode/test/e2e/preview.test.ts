// `metadata-ls preview` in a browser, with the real Netron.
import assert from 'node:assert/strict';
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { after, afterEach, before, beforeEach, test } from 'node:test';
import type { Browser, Page } from 'playwright-core';
import { fixClock, nodeTitle } from './netron';
import { fromTestScript, launchBrowser } from './sandbox';
import { TIMEOUT_MS, until } from './workbench';

const MODEL = 'digits.prototxt';

let browser: Browser;
let page: Page;
let folder: string;
let server: ChildProcess;
let requested: string[];

const metadataPath = () => join(folder, 'caffe-metadata.json');
const picture = () => page.frameLocator('iframe.shown');
const problem = (text: string) => page.locator('#problem', { hasText: text }).waitFor();

function edit(before: string, after: string): void {
  const text = fs.readFileSync(metadataPath(), 'utf8');
  assert.ok(text.includes(before));
  fs.writeFileSync(metadataPath(), text.replace(before, after));
}

async function preview(model: string): Promise<string> {
  server = spawn(fromTestScript('METADATA_LS'), ['preview', '--no-browser', model], { cwd: folder });
  let output = '';
  server.stdout?.on('data', (data) => (output += data));
  server.stderr?.on('data', (data) => (output += data));
  const url = await until(
    () => /http:\S+\/\n/.exec(output)?.[0].trim(),
    () => `the address in:\n${output}`,
  );
  await page.goto(url);
  return url;
}

before(async () => {
  browser = await launchBrowser();
});

beforeEach(async () => {
  folder = fs.mkdtempSync(join(tmpdir(), 'preview-'));
  fs.cpSync(resolve('../../examples'), folder, { recursive: true });
  page = await browser.newPage({ viewport: { width: 600, height: 300 } });
  page.setDefaultTimeout(TIMEOUT_MS);
  // Netron takes `eval` away, which Playwright needs to look into the page.
  await page.addInitScript('{ const kept = eval; Object.defineProperty(window, "eval", { get: () => kept, set() {} }); }');
  requested = [];
  page.on('request', (request) => requested.push(request.url()));
});

afterEach(async () => {
  await page.close();
  if (server.kill()) {
    await once(server, 'exit');
  }
  fs.rmSync(folder, { recursive: true });
});

after(() => browser.close());

test('a saved change is drawn where the reader was looking, and nothing else is asked for', async () => {
  await fixClock(page);
  const url = await preview(MODEL);
  await nodeTitle(picture(), 'ReLU', 'activation').waitFor();
  const canvas = () => picture().locator('#target');
  await canvas().evaluate((element) => element.scrollTo(0, 120));
  edit('"Activation"', '"Dropout"');
  await nodeTitle(picture(), 'ReLU', 'dropout').waitFor();
  assert.equal(await canvas().evaluate((element) => element.scrollTop), 120);
  assert.deepEqual(
    requested.filter((one) => !one.startsWith(url)),
    [],
  );
});

test('the selected node stays selected, and its sidebar follows the metadata', async () => {
  await fixClock(page);
  await preview(MODEL);
  const sidebar = () => picture().locator('#sidebar');
  await nodeTitle(picture(), 'ReLU', 'activation').click();
  await sidebar().getByText('ReLU', { exact: true }).waitFor();
  edit('"category": "Activation"', '"category": "Dropout", "inputs": [{ "name": "signal" }]');
  await nodeTitle(picture(), 'ReLU', 'dropout').waitFor();
  await sidebar().locator('.sidebar-item-name input[value="signal"]').waitFor({ state: 'attached' });
  assert.equal(await picture().locator('.graph-node.select').count(), 1);
  assert.equal(requested.filter((address) => address.endsWith('/selection')).length, 1);
});

test("Netron's keys work after a redraw, and a search goes on across one", async () => {
  await fixClock(page);
  await preview(MODEL);
  await nodeTitle(picture(), 'ReLU', 'activation').click();
  edit('"Activation"', '"Dropout"');
  await nodeTitle(picture(), 'ReLU', 'dropout').waitFor();
  await page.keyboard.press('Control+F');
  const query = () => picture().locator('.sidebar-find-query:focus');
  await query().waitFor();
  await page.keyboard.type('re');
  edit('"Dropout"', '"Pool"');
  await nodeTitle(picture(), 'ReLU', 'pool').waitFor();
  await query().waitFor();
  await page.keyboard.type('lu');
  assert.equal(await query().inputValue(), 'relu');
});

test('broken metadata keeps the last good picture, and says why', async () => {
  await fixClock(page);
  await preview(MODEL);
  await nodeTitle(picture(), 'ReLU', 'activation').waitFor();
  edit('"Activation"', '"Activation" oops');
  await problem('line 24');
  const [frame, banner] = await Promise.all(['iframe.shown', '#problem'].map((part) => page.locator(part).boundingBox()));
  assert.ok(frame && banner && frame.y + frame.height <= banner.y, "the banner covers none of Netron's buttons");
  await nodeTitle(picture(), 'ReLU', 'activation').waitFor();
  edit('"Activation" oops', '5');
  await problem('toLowerCase is not a function');
  await problem('last good picture');
  await nodeTitle(picture(), 'ReLU', 'activation').waitFor();
  edit('"category": 5', '"category": "Pool"');
  await nodeTitle(picture(), 'ReLU', 'pool').waitFor();
  await page.locator('#problem').waitFor({ state: 'hidden' });
  server.kill();
  await problem('The preview has ended');
});

test('the page can reach no other origin', async () => {
  await fixClock(page);
  const url = await preview(MODEL);
  await nodeTitle(picture(), 'ReLU').waitFor();
  // This same server under another name, which would answer.
  const elsewhere = url.replace('127.0.0.1', 'localhost');
  const body = picture().locator('body');
  const outcomes = await body.evaluate(async (_, address) => {
    const fetched = await fetch(address, { mode: 'no-cors' }).then(
      () => 'fetched',
      () => 'refused',
    );
    const image = Object.assign(new Image(), { src: `${address}netron/icon.png` });
    const shown = await image.decode().then(
      () => 'shown',
      () => 'refused',
    );
    return [fetched, shown, window.open(address)];
  }, elsewhere);
  assert.deepEqual(outcomes, ['refused', 'refused', null]);
  const violations = await page.evaluateHandle(() => {
    const directives: string[] = [];
    addEventListener('securitypolicyviolation', (event) => directives.push(event.violatedDirective));
    return directives;
  });
  await body.evaluate((_, address) => void (location.href = address), elsewhere);
  assert.equal(await until(() => violations.evaluate(([first]) => first), 'a violation'), 'frame-src');
});

test('a model that is a folder is drawn', async () => {
  await fixClock(page);
  fs.mkdirSync(join(folder, 'bundle'));
  fs.renameSync(join(folder, MODEL), join(folder, 'bundle', MODEL));
  await preview('bundle');
  await nodeTitle(picture(), 'Convolution', 'layer').waitFor();
});

test('of a 2 GB model only the parts are fetched that Netron reads', async () => {
  await fixClock(page);
  const size = 2 ** 31;
  const header = Buffer.from(JSON.stringify({ 'big.weight': { dtype: 'U8', shape: [size], data_offsets: [0, size] } }));
  const length = Buffer.alloc(8);
  length.writeUInt32LE(header.length);
  fs.writeFileSync(join(folder, 'big.safetensors'), Buffer.concat([length, header]));
  fs.truncateSync(join(folder, 'big.safetensors'), 8 + header.length + size);
  await preview('big.safetensors');
  await picture().getByText(`〈${size}〉`).waitFor();
  const lengths = requested
    .filter((one) => one.includes('/model/'))
    .map((one) => Number(new URL(one).searchParams.get('length') ?? size));
  assert.ok(lengths.reduce((sum, one) => sum + one) < size / 100, String(lengths));
});

test('a release that has expired shows no model, and the page says what to do', async () => {
  await page.clock.setFixedTime('2099-01-01');
  await preview(MODEL);
  await problem('Please update');
  await problem('netron > ');
  assert.equal(await page.locator('iframe.shown').count(), 0);
});
