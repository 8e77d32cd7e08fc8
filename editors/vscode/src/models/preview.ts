// Shows a model in Netron, in a panel beside the metadata file.
import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { Netron, Subject } from './netron';

export const PREVIEW_TYPE = 'metadata-ls.preview';

/**
 * VS Code sees no keys that are pressed inside Netron's frame. So the page reports a few shortcuts
 * by name, such as 'commands' for F1, and this maps each name to the VS Code command to run.
 */
const COMMANDS_BY_SHORTCUT = new Map([
  ['commands', 'workbench.action.showCommands'],
  ['files', 'workbench.action.quickOpen'],
  ['text', 'workbench.action.focusFirstEditorGroup'],
  ['close', 'workbench.action.closeActiveEditor'],
]);

/** The URIs that VS Code stores for a preview's tab, so that it can be reopened after a window reload. */
interface Saved {
  model: string;
  metadata: string | undefined;
}

interface Started {
  url: string;
  isExpired: boolean;
}

const asAttribute = (text: string) => text.replaceAll('&', '&amp;').replaceAll('"', '&quot;');

/**
 * Builds the page that embeds Netron in the tab. Its script stores which model is shown, passes the
 * keyboard focus on to Netron, and forwards the shortcuts pressed there to the extension.
 */
function pageAround(address: URL, { model, metadata }: Subject): string {
  const saved: Saved = { model: model.toString(), metadata: metadata?.toString() };
  const nonce = randomUUID();
  const policy = `default-src 'none'; frame-src ${address.origin}; style-src 'unsafe-inline'; script-src 'nonce-${nonce}'`;
  return `<!DOCTYPE html>
<meta http-equiv="Content-Security-Policy" content="${policy}">
<iframe src="${asAttribute(address.href)}" data-saved="${asAttribute(JSON.stringify(saved))}" title="Netron"
  style="position: fixed; inset: 0; width: 100%; height: 100%; border: 0"></iframe>
<script nonce="${nonce}">
  const frame = document.querySelector('iframe');
  const editor = acquireVsCodeApi();
  editor.setState(JSON.parse(frame.dataset.saved));
  addEventListener('focus', () => setTimeout(() => frame.contentWindow.focus()));
  addEventListener('message', ({ origin, data }) => origin === new URL(frame.src).origin && editor.postMessage(data));
</script>`;
}

/**
 * Returns the address at which this window can reach the preview, forwarding its port over SSH or
 * the like. VS Code in a browser would use a proxy, whose host name the preview rejects, so there
 * the address is left as it is.
 */
async function reachable(url: string): Promise<URL> {
  if (vscode.env.uiKind === vscode.UIKind.Web) {
    return new URL(url);
  }
  return new URL((await vscode.env.asExternalUri(vscode.Uri.parse(url))).toString(true));
}

const start = (netron: Netron, subject: Subject) => netron.open<Started>('preview', 'Opening the model', subject);

export async function showPreview(netron: Netron, subject: Subject): Promise<void> {
  const started = await start(netron, subject);
  const panel = vscode.window.createWebviewPanel(
    PREVIEW_TYPE,
    `Netron: ${basename(subject.model.fsPath)}`,
    { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
    { enableScripts: true, retainContextWhenHidden: true, localResourceRoots: [] },
  );
  await fill(panel, netron, subject, started);
}

/**
 * Restarts a preview after a window reload. If that fails, it closes the panel rather than leave it
 * empty.
 */
export async function restorePreview(netron: Netron, panel: vscode.WebviewPanel, state: unknown): Promise<void> {
  let isClosed = false;
  panel.onDidDispose(() => (isClosed = true));
  try {
    const { model, metadata } = state as Saved;
    const subject = { model: vscode.Uri.parse(model), metadata: metadata ? vscode.Uri.parse(metadata) : undefined };
    const started = await start(netron, subject);
    await (isClosed ? end(netron, started) : fill(panel, netron, subject, started));
  } catch (error) {
    panel.dispose();
    throw error;
  }
}

/** Ends a preview. A failure is ignored, since a stopped server has ended the preview already. */
const end = (netron: Netron, { url }: Started) => netron.execute('closePreview', { url }).catch(() => {});

async function fill(panel: vscode.WebviewPanel, netron: Netron, subject: Subject, started: Started): Promise<void> {
  panel.onDidDispose(() => end(netron, started));
  panel.webview.onDidReceiveMessage((message) => {
    const command = COMMANDS_BY_SHORTCUT.get(message?.wayOut);
    if (command !== undefined && panel.active) {
      void vscode.commands.executeCommand(command);
    }
  });
  panel.webview.html = pageAround(await reachable(started.url), subject);
  const question = 'Install the newest Netron for the preview?';
  if (started.isExpired && !netron.isCheckout && (await vscode.window.showInformationMessage(question, 'Install'))) {
    await netron.install();
    panel.dispose();
    await showPreview(netron, subject);
  }
}
