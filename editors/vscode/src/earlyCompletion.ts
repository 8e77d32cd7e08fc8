// VS Code asks for a list once per word, so whoever types before the server is up would get none.
import * as vscode from 'vscode';
import { SELECTOR } from './documents';
import type { Server } from './server';

const TRIGGER_CHARACTERS = ['"', '[', '{'];

/** Holds such a request until the server runs, and then has VS Code ask again at the cursor. */
export function completeOnceStarted(server: Server): vscode.Disposable {
  const provider: vscode.CompletionItemProvider = {
    async provideCompletionItems(_document, _position, token) {
      if (server.isStarting && (await server.runningClient()) && !token.isCancellationRequested) {
        await vscode.commands.executeCommand('hideSuggestWidget');
        await vscode.commands.executeCommand('editor.action.triggerSuggest', { auto: true });
      }
      return undefined;
    },
  };
  return vscode.languages.registerCompletionItemProvider(SELECTOR, provider, ...TRIGGER_CHARACTERS);
}
