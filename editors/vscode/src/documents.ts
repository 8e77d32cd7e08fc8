// Decides which documents the language server handles.
import * as vscode from 'vscode';

export const LANGUAGE = 'netron-metadata';

// Read-only views such as `git:` are left out, or their problems would be listed twice.
export const SELECTOR = ['file', 'untitled'].map((scheme) => ({ scheme, language: LANGUAGE }));

export function isServed(document: vscode.TextDocument): boolean {
  return vscode.languages.match(SELECTOR, document) > 0;
}
