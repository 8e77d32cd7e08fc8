// Keeps completion working for a user who types before the server has started. VS Code asks for
// completions only at a word's first letter, so that word would otherwise never get a list.
import * as vscode from 'vscode';
import { SELECTOR } from './documents';
import type { Server } from './server';

const TRIGGER_CHARACTERS = ['"', '[', '{'];

/** Delays a completion request that comes while the server starts, and then makes VS Code ask again. */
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
