// Colours, completion and hovers inside signatures and assembly formats.
import assert from 'node:assert/strict';
import { after, before } from 'node:test';
import { Sandbox } from './sandbox';
import { step } from './step';
import { until, type Workbench } from './workbench';

const MLIR = 'mlir-metadata.json';
const PYTORCH = 'pytorch-metadata.json';
// More tokens than a full answer holds, so that the last entry shows whether ranges are asked for.
const FILLER = Array.from({ length: 600 }, (_, index) => ({
  name: `filler.op${index}`,
  assemblyFormat: '`a` '.repeat(100),
}));
const ADDITION = {
  name: 'arith.addf',
  operands: [
    { name: 'lhs', type: 'FloatLike' },
    { name: 'rhs', type: 'Variadic<FloatLike>' },
  ],
  results: [{ name: 'result', type: 'FloatLike' }],
  assemblyFormat: '$lhs `,` attr-dict',
};
const SIGNATURE = 'aten::add.out(Tensor self, *, Scalar alpha=1, Tensor(a!) out) -> Tensor(a!)';

let sandbox: Sandbox;
let workbench: Workbench;

async function openAt(fileName: string, marked: string): Promise<void> {
  await workbench.discardEditors();
  await workbench.openFile(fileName);
  await workbench.goToMark(sandbox.read(fileName), marked);
}

/** Without semantic tokens, a string is one piece of one colour. */
async function waitForOwnColours(fileName: string, words: string[]): Promise<void> {
  const pieces = words.map((word) => workbench.editor(fileName).getByText(word, { exact: true }).first());
  await until(async () => {
    const colours = await Promise.all(pieces.map((one) => one.evaluate((span) => getComputedStyle(span).color)));
    return new Set(colours).size === words.length;
  }, `a colour for each of ${words}`);
}

before(async () => {
  sandbox = new Sandbox();
  sandbox.provideServer();
  sandbox.write(MLIR, JSON.stringify([...FILLER, ADDITION], null, 2));
  sandbox.write(PYTORCH, JSON.stringify([{ name: SIGNATURE }], null, 2));
  workbench = await sandbox.launch();
});

after(() => sandbox.dispose());

step(
  'a signature is coloured, and its hover is a table',
  () => [sandbox, workbench],
  async () => {
    await openAt(PYTORCH, 'Sca|lar');
    await waitForOwnColours(PYTORCH, ['add', 'Scalar', 'alpha', '1']);
    const hover = await workbench.hover('keyword, written');
    assert.deepEqual(await hover.locator('tr').nth(2).locator('td').allTextContents(), [
      'alpha',
      'Scalar',
      '1',
      'keyword',
    ]);
    await workbench.screenshot('signature.png', hover, workbench.editor(PYTORCH).locator('.view-line').nth(2));
  },
);

step(
  'a format at the end of a large file is coloured, and is completed by keys',
  () => [sandbox, workbench],
  async () => {
    await openAt(MLIR, '`,` attr-dict|');
    await waitForOwnColours(MLIR, ['attr-dict', 'lhs', 'Variadic']);
    const { keyboard } = workbench.page;
    const focused = (label: string) =>
      workbench.page.locator('.suggest-widget.visible .monaco-list-row.focused', { hasText: label }).waitFor();
    await keyboard.type(' $');
    await focused('$rhs');
    await keyboard.press('Enter');
    await keyboard.type(' typ');
    await focused('type');
    await keyboard.press('Enter');
    await focused('$result');
    await workbench.screenshot('format.png', workbench.page.locator('.suggest-widget.visible'));
    await keyboard.press('Enter');
    await workbench.waitForText(MLIR, '"$lhs `,` attr-dict $rhs type($result)"');
  },
);
