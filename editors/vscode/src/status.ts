// Shows the server's state, and what it knows of the active file, in the language status bar.
import * as vscode from 'vscode';
import { isServed, SELECTOR } from './documents';
import { statusRequest } from './requests';
import type { Server } from './server';

const REFRESH_DELAY_MS = 300;
const SHOW_LOG = { title: 'Show Log', command: 'metadata-ls.showLog' };
const RESTART = { title: 'Restart', command: 'metadata-ls.restart' };

export function createStatusItem(server: Server): vscode.Disposable {
  const item = vscode.languages.createLanguageStatusItem('metadata-ls.status', SELECTOR);
  item.name = 'metadata-ls';
  let timer: NodeJS.Timeout | undefined;

  function show(text: string, detail: string, isFailure = false): void {
    item.text = text;
    item.detail = detail;
    item.busy = server.isStarting;
    item.severity = isFailure
      ? vscode.LanguageStatusSeverity.Error
      : vscode.LanguageStatusSeverity.Information;
    item.command = isFailure ? RESTART : SHOW_LOG;
  }

  async function refresh(): Promise<void> {
    if (server.isStarting) {
      return show('metadata-ls', 'starting');
    }
    const client = await server.runningClient();
    if (client === undefined) {
      return show('metadata-ls', 'not running', true);
    }
    const document = vscode.window.activeTextEditor?.document;
    if (document === undefined || !isServed(document)) {
      return;
    }
    const textDocument = client.code2ProtocolConverter.asTextDocumentIdentifier(document);
    const status = await client.sendRequest(statusRequest, { textDocument }).catch(() => null);
    if (document !== vscode.window.activeTextEditor?.document) {
      return;
    }
    if (status === null) {
      return show('metadata-ls', 'running');
    }
    const operators = `${status.operators.toLocaleString('en')} operator${status.operators === 1 ? '' : 's'}`;
    show(`${status.framework ?? 'generic'}: ${operators}`, `metadata-ls ${status.version}`);
  }

  function refreshSoon(): void {
    clearTimeout(timer);
    timer = setTimeout(refresh, REFRESH_DELAY_MS);
  }

  return vscode.Disposable.from(
    item,
    { dispose: () => clearTimeout(timer) },
    server.onDidChangeState(refreshSoon),
    vscode.window.onDidChangeActiveTextEditor(refreshSoon),
    vscode.workspace.onDidChangeTextDocument(({ document }) => isServed(document) && refreshSoon()),
  );
}
