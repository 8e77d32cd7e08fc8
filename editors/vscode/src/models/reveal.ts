// Reveals a place in a metadata file without covering the preview.
import * as vscode from 'vscode';
import type { Range, WindowMiddleware } from 'vscode-languageclient/node';

/** Returns the first editor column, or the second if the preview's tab is showing in the first. */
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
 * Handles the server's request to show a place in a file. By default the file would open on top of
 * the preview, since the click on a node has made the preview's editor group the active one.
 */
export const showDocument: WindowMiddleware['showDocument'] = async (params, token, next) => {
  if (params.external || params.selection === undefined) {
    return (await next(params, token)) as { success: boolean };
  }
  await reveal(params.uri, params.selection);
  return { success: true };
};
