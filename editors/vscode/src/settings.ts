import * as vscode from 'vscode';

export const SECTION = 'metadata-ls';
export const PATH_SETTING = `${SECTION}.path`;

/** In an untrusted workspace VS Code leaves out the workspace's value: see restrictedConfigurations. */
export function configuredPath(): string {
  const value = vscode.workspace.getConfiguration().get(PATH_SETTING);
  return typeof value === 'string' ? value.trim() : '';
}

export function serverSettings(): Record<string, unknown> {
  const settings = vscode.workspace.getConfiguration(SECTION);
  return Object.fromEntries(['rules', 'referencePaths', 'inlayHints'].map((key) => [key, settings.get(key)]));
}
