// Which documents are ours.
import * as vscode from 'vscode';

export const LANGUAGE = 'netron-metadata';

// Not git: and other read-only views, whose problems would be listed a second time.
export const SELECTOR = ['file', 'untitled'].map((scheme) => ({ scheme, language: LANGUAGE }));

export function isServed(document: vscode.TextDocument): boolean {
  return vscode.languages.match(SELECTOR, document) > 0;
}
