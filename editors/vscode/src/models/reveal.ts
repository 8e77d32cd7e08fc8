// Reveals a place in a metadata file without covering the preview.
import * as vscode from 'vscode';
import type { Range, WindowMiddleware } from 'vscode-languageclient/node';

export async function reveal(uri: string, { start, end }: Range): Promise<void> {
  const target = vscode.Uri.parse(uri);
  const editors = vscode.window.visibleTextEditors;
  const editor = editors.find(({ document }) => document.uri.toString() === target.toString()) ?? editors[0];
  await vscode.window.showTextDocument(target, {
    viewColumn: editor?.viewColumn ?? vscode.ViewColumn.One,
    selection: new vscode.Range(start.line, start.character, end.line, end.character),
  });
}

/**
 * Opens a file for the server outside the preview's editor group, which a click has made the active
 * one.
 */
export const showDocument: WindowMiddleware['showDocument'] = async (params, token, next) => {
  if (params.external || params.selection === undefined) {
    return (await next(params, token)) as { success: boolean };
  }
  await reveal(params.uri, params.selection);
  return { success: true };
};
