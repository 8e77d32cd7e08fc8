// Decides which documents the language server handles.
import * as vscode from 'vscode';

export const LANGUAGE = 'netron-metadata';

// Read-only copies of a file, such as the old side of a Git diff, are not sent to the server, or the
// file's problems would be listed twice.
export const SELECTOR = ['file', 'untitled'].map((scheme) => ({ scheme, language: LANGUAGE }));

export function isServed(document: vscode.TextDocument): boolean {
  return vscode.languages.match(SELECTOR, document) > 0;
}
