// Reads the extension's settings.
import * as vscode from 'vscode';

export const SECTION = 'metadata-ls';
export const PATH_SETTING = `${SECTION}.path`;

/** Reads the server's path from the settings. VS Code leaves out a path that an untrusted workspace sets. */
export function configuredPath(): string {
  const value = vscode.workspace.getConfiguration().get(PATH_SETTING);
  return typeof value === 'string' ? value.trim() : '';
}

export function serverSettings(): Record<string, unknown> {
  const settings = vscode.workspace.getConfiguration(SECTION);
  return Object.fromEntries(['rules', 'referencePaths', 'inlayHints'].map((key) => [key, settings.get(key)]));
}
