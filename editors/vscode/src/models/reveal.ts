// Reveals a place in a metadata file without covering the preview.
import * as vscode from 'vscode';
import type { Range, WindowMiddleware } from 'vscode-languageclient/node';

/** In a window that had no file open, the preview has taken the first column. */
function columnWithoutPreview(): vscode.ViewColumn {
  const first = vscode.window.tabGroups.all.find(({ viewColumn }) => viewColumn === vscode.ViewColumn.One);
  return first?.activeTab?.input instanceof vscode.TabInputWebview ? vscode.ViewColumn.Two : vscode.ViewColumn.One;
}

export async function reveal(uri: string, { start, end }: Range): Promise<void> {
  const target = vscode.Uri.parse(uri);
  const editors = vscode.window.visibleTextEditors;
  const editor = editors.find(({ document }) => document.uri.toString() === target.toString()) ?? editors[0];
  await vscode.window.showTextDocument(target, {
    viewColumn: editor?.viewColumn ?? columnWithoutPreview(),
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
