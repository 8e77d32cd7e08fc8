// Puts the extension's parts together when VS Code activates it.
import * as vscode from 'vscode';
import { registerCommands } from './commands';
import { completeOnceStarted } from './earlyCompletion';
import { registerModelCommands } from './models/commands';
import { Problems } from './problems';
import { Server } from './server';
import { PATH_SETTING, SECTION } from './settings';
import { createStatusItem } from './status';
import { watchDocuments } from './unrelated';

let activeServer: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel('metadata-ls', { log: true });
  const problems = new Problems();
  const server = new Server(context, log, problems);
  activeServer = server;
  context.subscriptions.push(
    log,
    problems,
    registerCommands(server, log),
    registerModelCommands(server, context, log),
    createStatusItem(server),
    completeOnceStarted(server),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.relocate()),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration(PATH_SETTING)) {
        server.relocate();
      } else if (change.affectsConfiguration(SECTION)) {
        void server.sendSettings();
      }
    }),
    watchDocuments(server),
  );
}

export async function deactivate(): Promise<void> {
  await activeServer?.stop();
}
