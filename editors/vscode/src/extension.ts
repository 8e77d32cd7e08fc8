import * as vscode from 'vscode';
import { registerCommands } from './commands';
import { watchDocuments } from './documents';
import { Server } from './server';
import { PATH_SETTING, SECTION } from './settings';
import { createStatusItem } from './status';

let activeServer: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel('metadata-ls', { log: true });
  const server = new Server(context, log);
  activeServer = server;
  context.subscriptions.push(
    log,
    registerCommands(server, log),
    createStatusItem(server),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.relocate()),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration(PATH_SETTING)) {
        server.relocate();
      } else if (change.affectsConfiguration(SECTION)) {
        void server.sendSettings();
      }
    }),
    watchDocuments(() => server.startOnce()),
  );
}

export async function deactivate(): Promise<void> {
  await activeServer?.stop();
}
