// Drives VS Code's window as a user would.
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { Locator, Page } from 'playwright-core';

export const TIMEOUT_MS = Number(process.env.TIMEOUT_SECONDS ?? 180) * 1000;
export const INSTALL_TIMEOUT_MS = 600_000;
const FIRST_ATTEMPT_MS = 3_000;
const POLL_MS = 100;
export const SUGGESTIONS = '.suggest-widget.visible .monaco-list-row';
const FOCUSED_ACTION = '.action-widget .monaco-list-row.action.focused';

export async function until<T>(
  probe: () => T | Promise<T>,
  what: string | (() => string),
  timeout = TIMEOUT_MS,
): Promise<NonNullable<T>> {
  for (const deadline = Date.now() + timeout; Date.now() < deadline; await delay(POLL_MS)) {
    const result = await probe();
    if (result) {
      return result;
    }
  }
  throw new Error(`Timed out waiting for ${typeof what === 'string' ? what : what()}`);
}

/** True if the inner element ends above the outer one's lower edge, so that no scrolling is needed. */
export async function endsWithin(inner: Locator, outer: Locator): Promise<boolean> {
  const [innerBox, outerBox] = await Promise.all([inner.boundingBox(), outer.boundingBox()]);
  return innerBox !== null && outerBox !== null && innerBox.y + innerBox.height <= outerBox.y + outerBox.height;
}

export class Workbench {
  private constructor(readonly page: Page) {}

  static async open(page: Page, url: string): Promise<Workbench> {
    page.setDefaultTimeout(TIMEOUT_MS);
    await page.goto(url);
    await page.locator('.explorer-folders-view .monaco-list-row').first().waitFor();
    const workbench = new Workbench(page);
    await workbench.waitUntilReady();
    return workbench;
  }

  /** A new window shows its files a moment before it knows the extension's language and commands. */
  async waitUntilReady(): Promise<void> {
    await this.page.locator('.part.sidebar .pane-header').first().waitFor();
    const input = await this.search('>Netron Metadata: Inspect a Model', 'Inspect a Model');
    await input.press('Escape');
    await input.waitFor({ state: 'hidden' });
  }

  /** Unlike loading the page again, this first saves which editors are open. */
  async reload(): Promise<void> {
    const input = await this.search('>Developer: Reload Window', 'Developer: Reload Window');
    await Promise.all([this.page.waitForEvent('load'), input.press('Enter')]);
  }

  /** In the same window, with a new server. */
  openFolder(folder: string): Promise<Workbench> {
    const url = new URL(this.page.url());
    url.searchParams.set('folder', folder);
    return Workbench.open(this.page, url.href);
  }

  /** Repeats an action until its result shows: a list or popup opened too early stays empty. */
  async summon(result: Locator, action: () => Promise<void>): Promise<Locator> {
    const shown = result.first();
    let timeout = FIRST_ATTEMPT_MS / 2;
    await until(async () => {
      await action();
      // Each attempt undoes the last, so a slow machine needs ever longer ones.
      timeout *= 2;
      return shown.waitFor({ timeout }).then(
        () => true,
        () => false,
      );
    }, String(result));
    return shown;
  }

  /**
   * Presses a key, but lets it reach VS Code only if the selector then matches something with this
   * text. Looking first and pressing afterwards would leave time for a list to close or change.
   */
  async pressIfShown(key: string, selector: string, text?: string): Promise<boolean> {
    const outcome = await this.page.evaluateHandle(
      (wanted) => {
        const result = { isDelivered: false };
        const matches = (element: Element) =>
          element.checkVisibility() && (wanted.text === undefined || element.textContent?.trim() === wanted.text);
        const filterKey = (event: Event) => {
          result.isDelivered = Array.from(document.querySelectorAll(wanted.selector)).some(matches);
          if (!result.isDelivered) {
            event.preventDefault();
            event.stopImmediatePropagation();
          }
        };
        addEventListener('keydown', filterKey, { capture: true, once: true });
        return result;
      },
      { selector, text },
    );
    await this.page.keyboard.press(key);
    return outcome.evaluate((result) => result.isDelivered);
  }

  /** Types a query into the palette until its first row has the given text, and returns the input box. */
  async search(query: string, row: string | RegExp): Promise<Locator> {
    const input = this.page.locator('.quick-input-box input');
    const focusedRow = this.page.locator('.quick-input-list .monaco-list-row.focused:visible', {
      hasText: row,
    });
    await this.summon(focusedRow, async () => {
      await this.summon(input, () => this.page.keyboard.press('F1'));
      await input.fill('');
      await input.fill(query);
    });
    return input;
  }

  /** Takes the first row of the palette for this query, once that row has the given text. */
  async pick(query: string, row: string | RegExp): Promise<void> {
    const input = await this.search(query, row);
    // On the input itself, wherever the focus has gone meanwhile.
    await input.press('Enter');
    await input.waitFor({ state: 'hidden' });
  }

  run(command: string): Promise<void> {
    return this.pick(`>${command}`, command);
  }

  editor(fileName: string): Locator {
    return this.page.locator(`.editor-instance > .monaco-editor[data-uri$="/${fileName}"]`);
  }

  async openFile(fileName: string): Promise<void> {
    await this.pick(fileName, fileName);
    await this.waitForFocus(fileName);
  }

  waitForFocus(fileName: string): Promise<void> {
    return this.editor(fileName).and(this.page.locator('.focused')).waitFor();
  }

  /** Waits until the language status says this, which by default it does once the server answers. */
  waitForServer(status = 'operator'): Promise<void> {
    return this.page.locator(`[id="status.languageStatus"][aria-label*="${status}"]`).waitFor();
  }

  /** Asks the file's editor, since the status bar may still name the language of the file before. */
  waitForLanguage(fileName: string, language: string): Promise<void> {
    return this.editor(fileName).and(this.page.locator(`[data-mode-id="${language}"] > *`)).waitFor();
  }

  /** Waits for the active editor to have been changed, and saves it. */
  async save(fileName: string): Promise<void> {
    const unsaved = this.page.locator('.tab.active.dirty', { hasText: fileName });
    await unsaved.waitFor();
    await this.page.keyboard.press('Control+S');
    await unsaved.waitFor({ state: 'detached' });
  }

  async goTo(line: number, column: number): Promise<void> {
    await this.pick(`:${line}:${column}`, new RegExp(`line ${line}\\b`));
    await this.statusBar('editor.selection', `Ln ${line}, Col ${column}`).waitFor();
  }

  /** Puts the cursor where `|` stands in the first match of `marked` in the file's text. */
  async goToMark(text: string, marked: string): Promise<void> {
    const start = text.indexOf(marked.replace('|', ''));
    if (start < 0) {
      throw new Error(`${marked} is not in the file`);
    }
    const lines = text.slice(0, start + marked.indexOf('|')).split('\n');
    await this.goTo(lines.length, (lines.at(-1) ?? '').length + 1);
  }

  async waitForText(fileName: string, text: string): Promise<void> {
    await this.editor(fileName).locator('.view-line', { hasText: text }).first().waitFor();
  }

  async discardEditors(): Promise<void> {
    await this.page.keyboard.press('Escape');
    await this.run('Notifications: Clear All Notifications');
    const tabs = this.page.locator('.tabs-container .tab');
    for (let count = await tabs.count(); count > 0; count = await tabs.count()) {
      await this.run('View: Revert and Close Editor');
      await until(async () => (await tabs.count()) < count, 'the editor to close');
    }
    // Or the next test could take the closed files' problems for its own.
    await this.page.locator('[id="status.problems"][aria-label^="No Problems"]').waitFor();
  }

  statusBar(id: string, text: string | RegExp): Locator {
    return this.page.locator(`[id="status.${id}"]`, { hasText: text });
  }

  /** The rows of the Problems panel, once they satisfy the condition. */
  async problems(condition: (rows: string[]) => boolean, timeout?: number): Promise<string[]> {
    await this.run('View: Focus Problems');
    const panel = this.page.locator('.markers-panel');
    await panel.waitFor();
    let rows: string[] = [];
    const problems = panel.locator('.monaco-list-row[aria-level="2"]:visible');
    await until(
      async () => condition((rows = await problems.allTextContents())),
      () => `problems other than ${rows}`,
      timeout,
    );
    await this.hidePanel();
    return rows;
  }

  async hidePanel(): Promise<void> {
    await this.run('View: Hide Panel');
    await this.page.locator('.part.panel').waitFor({ state: 'hidden' });
  }

  hover(text: string): Promise<Locator> {
    const hover = this.page.locator('.monaco-editor .monaco-hover:not(.hidden)', { hasText: text });
    return this.summon(hover, async () => {
      await this.page.keyboard.press('Escape');
      await this.run('Show or Focus Hover');
    });
  }

  suggestion(label: string): Promise<Locator> {
    const row = this.page.locator(SUGGESTIONS, {
      has: this.page.getByText(label, { exact: true }),
    });
    return this.summon(row, async () => {
      await this.page.keyboard.press('Escape');
      await this.page.keyboard.press('Control+Space');
    });
  }

  /** Presses Enter if the completion list has this label selected, and says whether it had. */
  acceptIfSelected(label: string): Promise<boolean> {
    return this.pressIfShown('Enter', `${SUGGESTIONS}.focused .label-name`, label);
  }

  /** Opens the menu of code actions, again and again until it has this row. */
  async openActions(row: Locator): Promise<void> {
    await this.waitForServer();
    await this.summon(row, async () => {
      // In a menu that opened late, Ctrl+. would apply the fix unseen.
      await this.page.keyboard.press('Escape');
      await this.page.keyboard.press('Control+.');
    });
  }

  /** Applies the first code action, which must have this title. */
  async quickFix(title: string | RegExp): Promise<void> {
    await until(async () => {
      await this.openActions(this.page.locator(FOCUSED_ACTION, { hasText: title }));
      return this.pressIfShown('Enter', FOCUSED_ACTION);
    }, `the action ${title}`);
  }

  notification(text: string | RegExp): Locator {
    return this.page.locator('.notification-toast', { hasText: text });
  }

  languageStatus(text: string): Promise<Locator> {
    const item = this.page.locator('.hover-language-status', { hasText: text });
    return this.summon(item, () => this.page.locator('[id="status.languageStatus"]').click());
  }

  /** With SCREENSHOTS set to a folder, saves the editor from its top left corner to the end of these parts. */
  async screenshot(name: string, ...parts: Locator[]): Promise<void> {
    if (!process.env.SCREENSHOTS) {
      return;
    }
    const margin = 3;
    const corner = await this.page.locator('.editor-group-container.active').boundingBox();
    const boxes = (await Promise.all(parts.map((part) => part.boundingBox()))).flatMap((box) => box ?? []);
    const { x = 0, y = 0 } = corner ?? {};
    const width = Math.max(...boxes.map((box) => box.x + box.width)) + margin - x;
    const height = Math.max(...boxes.map((box) => box.y + box.height)) + margin - y;
    const path = join(process.env.SCREENSHOTS, name);
    await this.page.screenshot({ path, clip: { x, y, width, height }, animations: 'disabled' });
  }
}
