// Netron's page, as the tests see it.
import type { FrameLocator, Locator, Page } from 'playwright-core';
import type { Workbench } from './workbench';

/** A release refuses to draw once it is 180 days old, so its page is set back to when it was new. */
export function fixClock(page: Page): Promise<unknown> {
  return page.addInitScript(() => {
    if (!location.pathname.endsWith('/netron/index.html')) {
      return;
    }
    const now = new Date('2026-12-01').getTime();
    globalThis.Date = new Proxy(Date, {
      construct: (target, given) => Reflect.construct(target, given.length > 0 ? given : [now]),
    });
  });
}

/** The title of a node. Without a category it is grey. */
export function nodeTitle(picture: FrameLocator, operator: string, category?: string): Locator {
  const style = category ? `.node-item-type-${category}` : '.node-item-type';
  return picture.locator(style, { hasText: new RegExp(`^${operator}`) }).first();
}

export function greyTitle(picture: FrameLocator, operator: string): Locator {
  return nodeTitle(picture, operator).and(picture.locator(':not([class*="node-item-type-"])'));
}

/** Runs a command on the examples' model, by keys. */
export async function openModel({ page }: Workbench, command: string): Promise<void> {
  const focused = (text: string) => page.locator('.quick-input-list .monaco-list-row.focused', { hasText: text });
  const input = page.locator('.quick-input-box input');
  await page.keyboard.press('F1');
  await input.fill(`>Netron Metadata: ${command}`);
  for (const choice of [command, 'digits.prototxt']) {
    await focused(choice).waitFor();
    await input.press('Enter');
  }
}
