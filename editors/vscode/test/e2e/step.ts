import { mkdirSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { test } from 'node:test';
import type { Sandbox } from './sandbox';
import type { Workbench } from './workbench';

/** A test that leaves a picture of the window and the extension's log behind when it fails. */
export function step(name: string, current: () => [Sandbox, Workbench], body: () => Promise<void>): void {
  test(name, async (context) => {
    try {
      await body();
    } catch (error) {
      const [sandbox, workbench] = current();
      const stem = resolve('build/failures', name.replace(/\W+/g, '-'));
      mkdirSync('build/failures', { recursive: true });
      writeFileSync(`${stem}.log`, sandbox.log());
      await workbench?.page.screenshot({ path: `${stem}.png` }).catch(() => {});
      context.diagnostic(`See ${stem}.png and .log`);
      throw error;
    }
  });
}

/** Makes steps that each start with no editor open. */
export function freshSteps(current: () => [Sandbox, Workbench]) {
  return (name: string, body: () => Promise<void>): void =>
    step(name, current, async () => {
      await current()[1].discardEditors();
      await body();
    });
}
