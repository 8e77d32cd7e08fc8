// Going to a place in a metadata file, without covering the preview.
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

/** The language client would use the active group, which after a click is the preview's. */
export const showDocument: WindowMiddleware['showDocument'] = async (params, token, next) => {
  if (params.external || params.selection === undefined) {
    return (await next(params, token)) as { success: boolean };
  }
  await reveal(params.uri, params.selection);
  return { success: true };
};
