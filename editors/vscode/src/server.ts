// Starts, restarts and stops the language server.
import * as vscode from 'vscode';
import { DidChangeConfigurationNotification, LanguageClient, State } from 'vscode-languageclient/node';
import { SELECTOR } from './documents';
import { locateServer } from './locate';
import { showDocument } from './models/reveal';
import type { Problems } from './problems';
import { commandLine } from './programs';
import { entryAddedNotification } from './requests';
import { PATH_SETTING, SECTION, serverSettings } from './settings';

export class Server {
  private client: LanguageClient | undefined;
  private isWanted = false;
  private pendingStarts = 0;
  private withdrawFailure = () => {};
  /** Each restart waits for this promise of the one before, or two quick restarts would leave two servers. */
  private lastTransition: Promise<void> = Promise.resolve();
  private readonly stateChanged = new vscode.EventEmitter<void>();
  readonly onDidChangeState = this.stateChanged.event;
  private readonly entryAdded = new vscode.EventEmitter<void>();
  /** Fires when the server has added an entry for a node that the user clicked in a preview. */
  readonly onDidAddEntry = this.entryAdded.event;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
    private readonly problems: Problems,
  ) {}

  get isStarting(): boolean {
    return this.pendingStarts > 0 || this.client?.state === State.Starting;
  }

  /** Waits for any start in progress, and returns the client, or undefined if the server is not running. */
  async runningClient(): Promise<LanguageClient | undefined> {
    await this.lastTransition;
    return this.client?.isRunning() ? this.client : undefined;
  }

  /**
   * Starts the server on the first call only, so a failure is reported once and not once per file.
   */
  startOnce(): void {
    if (!this.isWanted) {
      void this.restart();
    }
  }

  restart(): Promise<void> {
    this.isWanted = true;
    this.pendingStarts += 1;
    this.stateChanged.fire();
    this.lastTransition = this.lastTransition
      .then(() => this.withdrawFailure())
      .then(() => this.stop())
      .then(() => this.start())
      .catch((error: Error) => this.reportFailure(error))
      .finally(() => {
        this.pendingStarts -= 1;
        this.stateChanged.fire();
      });
    return this.lastTransition;
  }

  /**
   * Looks for the server's executable again and restarts it, unless it was never started. This is
   * needed when the path setting changes, or when the user trusts the workspace.
   */
  relocate(): void {
    if (this.isWanted) {
      void this.restart();
    }
  }

  async sendSettings(): Promise<void> {
    const client = await this.runningClient();
    await client?.sendNotification(DidChangeConfigurationNotification.type, {
      settings: { [SECTION]: serverSettings() },
    });
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    this.problems.forget();
    await client?.dispose().catch((error) => this.log.warn(`The server did not stop cleanly: ${error}`));
  }

  private async start(): Promise<void> {
    const { command, folder } = await locateServer(this.context, this.log);
    this.log.info(`Starting ${commandLine(command)}`);
    this.client = new LanguageClient(
      SECTION,
      'metadata-ls',
      { command: command.program, args: [...command.args, '--stdio'], options: { cwd: folder } },
      {
        documentSelector: SELECTOR,
        outputChannel: this.log,
        middleware: {
          handleDiagnostics: (...given) => this.problems.handle(...given),
          window: { showDocument },
        },
        initializationOptions: () => ({
          ...serverSettings(),
          nodePictures: true,
          searchesFirstWord: true,
          tokensByRangeOnly: true,
          suggestCommand: 'editor.action.triggerSuggest',
        }),
      },
    );
    this.client.onDidChangeState(() => this.stateChanged.fire());
    this.client.onNotification(entryAddedNotification, () => this.entryAdded.fire());
    // A failure is only logged, since vscode-languageclient already shows the user a message.
    await this.client.start().catch((error) => this.log.error(`The server did not start: ${error}`));
  }

  /**
   * Tells the user why the server did not start. The message is a progress notification, since that
   * is the only kind that an extension can close again when the user retries.
   */
  private reportFailure(error: Error): void {
    this.log.error(error.message);
    const setting = encodeURIComponent(JSON.stringify([PATH_SETTING]));
    const links = [
      '[Retry](command:metadata-ls.restart)',
      `[Open Settings](command:workbench.action.openSettings?${setting})`,
      '[Show Log](command:metadata-ls.showLog)',
    ];
    const title = `${error.message} ${links.join(' · ')}`;
    const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
    void vscode.window.withProgress(options, (progress, dismissal) => {
      // Reporting 100% stops the progress bar's animation.
      progress.report({ increment: 100 });
      return new Promise<void>((withdraw) => {
        this.withdrawFailure = withdraw;
        dismissal.onCancellationRequested(() => withdraw());
      });
    });
  }
}
