// Runs the server's model commands, with the Netron and the Node that the user has chosen.
import * as vscode from 'vscode';
import { ExecuteCommandRequest, ResponseError } from 'vscode-languageclient/node';
import { isServed } from '../documents';
import { PrivateEnvironment } from '../privateEnvironment';
import type { Server } from '../server';
import { SECTION } from '../settings';

/**
 * Returns the folder of Netron's source that the user wants run. A workspace's settings are ignored,
 * since a project must not be able to choose which code runs.
 */
function configuredCheckout(): string | undefined {
  const value = vscode.workspace.getConfiguration(SECTION).inspect('netron')?.globalValue;
  return vscode.workspace.isTrusted && typeof value === 'string' && value.trim() ? value.trim() : undefined;
}

/**
 * Breaks any Markdown link in a message, which may quote names from a model. VS Code would show
 * `[text](command:…)` as a link that runs the command.
 */
export const withoutLinks = (message: string) => message.replaceAll('](', '] (');

/** A model, together with the metadata file that Netron is to open it with. */
export interface Subject {
  model: vscode.Uri;
  /** The metadata file that was being edited, if any. */
  metadata: vscode.Uri | undefined;
}

export function subjectOf(model: vscode.Uri): Subject {
  const editors = [vscode.window.activeTextEditor, ...vscode.window.visibleTextEditors];
  return { model, metadata: editors.find((editor) => editor && isServed(editor.document))?.document.uri };
}

export class Netron {
  /** Holds the folder of the Netron that the extension installed because the server had none. */
  private ownCopy: string | undefined;

  constructor(
    private readonly server: Server,
    private readonly context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  get isCheckout(): boolean {
    return configuredCheckout() !== undefined;
  }

  async execute<T>(name: string, argument: object, token?: vscode.CancellationToken): Promise<T> {
    this.server.startOnce();
    const client = await this.server.runningClient();
    if (client === undefined) {
      throw new Error('The metadata-ls server is not running.');
    }
    const params = { command: `${SECTION}.${name}`, arguments: [argument] };
    return client.sendRequest(ExecuteCommandRequest.type, params, token);
  }

  /** Inspects or previews a model, and installs the netron package first if it is missing. */
  async open<T>(name: 'inspect' | 'preview', title: string, { model, metadata }: Subject): Promise<T> {
    const attempt = () =>
      vscode.window.withProgress(
        { location: vscode.ProgressLocation.Notification, title, cancellable: true },
        async (_, token) => {
          const netron = configuredCheckout() ?? this.ownCopy;
          const where = { model: model.fsPath, uri: metadata?.toString() };
          try {
            return await this.execute<T>(name, { ...where, netron, node: process.execPath, browser: false }, token);
          } catch (error) {
            throw token.isCancellationRequested ? new vscode.CancellationError() : error;
          }
        },
      );
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof ResponseError && error.data?.cause === 'no-netron')) {
        throw error;
      }
      await this.install();
      return attempt();
    }
  }

  async install(): Promise<void> {
    this.ownCopy = await new PrivateEnvironment(this.context, this.log).installNetron();
  }
}
