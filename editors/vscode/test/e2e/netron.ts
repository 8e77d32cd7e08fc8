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
export async function openModel(workbench: Workbench, command: string): Promise<void> {
  const input = await workbench.search(`>Netron Metadata: ${command}`, command);
  await input.press('Enter');
  const model = workbench.page.locator('.quick-input-list .monaco-list-row.focused', { hasText: 'digits.prototxt' });
  await workbench.page.getByPlaceholder('The model to open').waitFor();
  await model.waitFor();
  await input.press('Enter');
  await input.waitFor({ state: 'hidden' });
}

/** The picture that the preview's tab shows. */
export function previewPicture({ page }: Workbench): FrameLocator {
  return page
    .frameLocator('iframe.webview')
    .frameLocator('#active-frame')
    .frameLocator('iframe[title="Netron"]')
    .frameLocator('iframe.shown');
}

/** A row of the inspection's list, while it is selected and the list has the keyboard. */
export function selectedProblem({ page }: Workbench, text: string | RegExp): Locator {
  return page.locator('.customview-tree .monaco-list:focus .monaco-list-row.focused.selected', { hasText: text });
}
