// Chooses the server to run: the one that the settings name, or else one on PATH, or else a copy
// that the extension installs.
import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import * as vscode from 'vscode';
import { candidatesForSetting, candidatesOnPath, type Command } from './platform';
import { PrivateEnvironment } from './privateEnvironment';
import { host, Runner } from './programs';
import { configuredPath } from './settings';

export interface Launch {
  command: Command;
  folder: string;
}

/**
 * Finds the command that starts the server, or rejects with a message that tells the user what to
 * do.
 */
export async function locateServer(
  context: vscode.ExtensionContext,
  log: vscode.LogOutputChannel,
): Promise<Launch> {
  const storage = context.globalStorageUri.fsPath;
  await mkdir(storage, { recursive: true });
  // The server starts in the workspace's folder only if the user trusts it. Files there can decide
  // which program runs, as `.python-version` does under pyenv.
  const workspace = vscode.workspace.isTrusted
    ? vscode.workspace.workspaceFolders?.[0]?.uri.fsPath
    : undefined;
  // The workspace's folder may have been deleted, and no program can start in a missing folder.
  const folder = workspace !== undefined && existsSync(workspace) ? workspace : storage;
  const runner = new Runner(folder, log);

  const setting = configuredPath();
  const candidates = setting
    ? candidatesForSetting(host, setting, workspace)
    : candidatesOnPath(host, 'metadata-ls');
  for (const program of candidates) {
    const command = { program, args: [] };
    if (await runner.isServer(command)) {
      return { command, folder };
    }
  }
  if (setting && candidates.length > 0) {
    throw new Error(
      `"metadata-ls.path" is ${setting}, which is not a working metadata-ls. Correct or clear the setting.`,
    );
  }
  if (setting) {
    log.warn(`Ignoring "metadata-ls.path": ${setting} is relative, and no trusted folder is open.`);
  }
  return { command: await new PrivateEnvironment(context, log).ensure(), folder };
}
