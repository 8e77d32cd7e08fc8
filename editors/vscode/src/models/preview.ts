// Netron beside the file.
import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { Netron, Subject } from './netron';

function framing(address: URL): string {
  const source = address.href.replaceAll('&', '&amp;');
  return `<!DOCTYPE html>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; frame-src ${address.origin}; style-src 'unsafe-inline'">
<iframe src="${source}" title="Netron" style="position: fixed; inset: 0; width: 100%; height: 100%; border: 0"></iframe>`;
}

/** In a remote window the port is forwarded. A web proxy would fail the preview's check of the host. */
async function reachable(url: string): Promise<URL> {
  if (vscode.env.uiKind === vscode.UIKind.Web) {
    return new URL(url);
  }
  return new URL((await vscode.env.asExternalUri(vscode.Uri.parse(url))).toString(true));
}

export async function showPreview(netron: Netron, subject: Subject): Promise<void> {
  const name = basename(subject.model.fsPath);
  const { url, isExpired } = await netron.open<{ url: string; isExpired: boolean }>(
    'preview',
    'Opening the model',
    subject,
  );
  const html = framing(await reachable(url));
  const panel = vscode.window.createWebviewPanel(
    'metadata-ls.preview',
    `Netron: ${name}`,
    { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
    { enableScripts: true, retainContextWhenHidden: true, localResourceRoots: [] },
  );
  panel.webview.html = html;
  // A server that has stopped has taken the preview with it.
  panel.onDidDispose(() => netron.execute('closePreview', { url }).catch(() => {}));
  const question = 'Install the newest Netron for the preview?';
  if (isExpired && !netron.isCheckout && (await vscode.window.showInformationMessage(question, 'Install'))) {
    await netron.install();
    panel.dispose();
    await showPreview(netron, subject);
  }
}
