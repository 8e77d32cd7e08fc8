// A clean code-server in a temporary folder, with the examples as its workspace.
import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { type Browser, chromium } from 'playwright-core';
import { until, Workbench } from './workbench';

export const BUILT_VSIX = resolve('metadata-ls.vsix');

const QUIET_WORKBENCH = {
  'chat.disableAIFeatures': true,
  'breadcrumbs.enabled': false,
  'editor.hover.above': false,
  'editor.minimap.enabled': false,
  'editor.stickyScroll.enabled': false,
  'files.autoSave': 'off',
  'git.enabled': false,
  'json.schemaDownload.enable': false,
  'npm.fetchOnlinePackageInfo': false,
  'security.workspace.trust.startupPrompt': 'never',
  'telemetry.telemetryLevel': 'off',
  'workbench.colorTheme': 'Default Dark Modern',
  'workbench.editor.enablePreview': false,
  // A tooltip would open wherever the mouse was left, and could cover what is to be clicked next.
  'workbench.hover.delay': 3_600_000,
  // A view or editor that takes the focus late would close the palette just before Enter.
  'workbench.quickOpen.closeOnFocusLost': false,
  'workbench.reduceMotion': 'on',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.startupEditor': 'none',
};
const WINDOW = { viewport: { width: 1280, height: 800 } };
// A hover gets a quarter of the editor's height.
const WINDOW_FOR_SCREENSHOTS = { viewport: { width: 1310, height: 2000 }, deviceScaleFactor: 1.5 };
const QUIET_BROWSER = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-gpu',
  '--disable-quic',
  '--disable-sync',
  '--no-first-run',
];

export function fromTestScript(
  variable: 'CHROMIUM' | 'CODE_SERVER_PREFIX' | 'METADATA_LS' | 'PYTHON',
): string {
  const value = process.env[variable];
  if (!value) {
    throw new Error(`${variable} is not set. Run editors/test vscode.`);
  }
  return value;
}

export function launchBrowser(...flags: string[]): Promise<Browser> {
  return chromium.launch({ executablePath: fromTestScript('CHROMIUM'), args: [...QUIET_BROWSER, ...flags] });
}

export class Sandbox {
  readonly root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'vscode-')));
  readonly workspace = join(this.root, 'examples');
  /** All that is on the editor's PATH. */
  readonly bin = join(this.root, 'bin');
  // The space is there on macOS too.
  private readonly userData = join(this.root, 'user data');
  private readonly storage = join(this.userData, 'User', 'globalStorage', 'metadata-ls.metadata-ls');
  private readonly node = join(fromTestScript('CODE_SERVER_PREFIX'), 'bin', 'node');
  private readonly codeServerArgs = [
    join(fromTestScript('CODE_SERVER_PREFIX'), 'share', 'code-server', 'out', 'node', 'entry.js'),
    `--config=${join(this.root, 'config.yaml')}`,
    `--user-data-dir=${this.userData}`,
    `--extensions-dir=${join(this.root, 'extensions')}`,
    '--disable-telemetry',
    '--disable-update-check',
  ];
  private readonly env = {
    ...process.env,
    PATH: this.bin,
    // Keeps VS Code from taking a fuller PATH from the login shell.
    VSCODE_CLI: '1',
    VSCODE_IPC_HOOK_CLI: undefined,
    EXTENSIONS_GALLERY: '{}',
    XDG_DATA_HOME: this.root,
    XDG_CACHE_HOME: this.root,
  };
  private codeServer: ChildProcess | undefined;
  private browser: Browser | undefined;

  constructor(userSettings: object = {}) {
    fs.cpSync(resolve('../../examples'), this.workspace, { recursive: true });
    // A change to a file is noticed more surely than a file in a new folder.
    this.setWorkspaceSettings({});
    fs.mkdirSync(this.bin);
    fs.mkdirSync(join(this.userData, 'User'), { recursive: true });
    fs.writeFileSync(
      join(this.userData, 'User', 'settings.json'),
      JSON.stringify({ ...QUIET_WORKBENCH, ...userSettings }),
    );
    this.installExtension(BUILT_VSIX);
    // Being detached, code-server would outlive a Ctrl+C.
    process.once('exit', () => this.killCodeServer());
  }

  installExtension(vsix: string): void {
    execFileSync(this.node, [...this.codeServerArgs, '--install-extension', vsix], { env: this.env });
  }

  /** Puts a shell script on the editor's PATH. */
  provide(name: string, script: string): void {
    fs.writeFileSync(join(this.bin, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }

  /** Puts the server under test on the editor's PATH, so that the extension installs none. */
  provideServer(): void {
    this.provide('metadata-ls', `exec "${fromTestScript('METADATA_LS')}" "$@"`);
  }

  write(name: string, text: string, mode = 0o644): void {
    const file = join(this.workspace, name);
    fs.mkdirSync(dirname(file), { recursive: true });
    fs.writeFileSync(file, text, { mode });
  }

  read(name: string): string {
    return fs.readFileSync(join(this.workspace, name), 'utf8');
  }

  setWorkspaceSettings(settings: object): void {
    this.write('.vscode/settings.json', JSON.stringify(settings));
  }

  privateEnvironments(): string[] {
    const names = fs.existsSync(this.storage) ? fs.readdirSync(this.storage) : [];
    return names.map((name) => join(this.storage, name));
  }

  /** What the extension has logged, over all windows. */
  log(): string {
    const logs = join(this.userData, 'logs');
    const names = fs.existsSync(logs) ? fs.readdirSync(logs, { recursive: true, encoding: 'utf8' }) : [];
    return names
      .filter((name) => name.endsWith('metadata-ls.log'))
      .sort()
      .map((name) => fs.readFileSync(join(logs, name), 'utf8'))
      .join('');
  }

  /** The command line of each server started so far. */
  serverStarts(): string[] {
    return this.log().match(/(?<=\[info\] Starting ).*/g) ?? [];
  }

  async launch({ trusted = true } = {}): Promise<Workbench> {
    const args = [
      '--bind-addr=127.0.0.1:0',
      '--auth=none',
      '--disable-proxy',
      ...(trusted ? ['--disable-workspace-trust'] : []),
    ];
    this.codeServer = spawn(this.node, [...this.codeServerArgs, ...args], {
      env: this.env,
      detached: true,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    let output = '';
    this.codeServer.stdout?.on('data', (data) => (output += data));
    this.codeServer.stderr?.on('data', (data) => (output += data));
    const url = await until(
      () => /listening on (http:\S+)/.exec(output)?.[1],
      () => `code-server to listen:\n${output}`,
    );

    this.browser = await launchBrowser();
    const page = await this.browser.newPage(process.env.SCREENSHOTS ? WINDOW_FOR_SCREENSHOTS : WINDOW);
    return Workbench.open(page, `${url}?folder=${encodeURIComponent(this.workspace)}`);
  }

  async quit(): Promise<void> {
    await this.browser?.close();
    if (this.codeServer !== undefined && this.killCodeServer()) {
      await once(this.codeServer, 'exit');
    }
  }

  private killCodeServer(): boolean {
    const { pid, exitCode, signalCode } = this.codeServer ?? {};
    // Its process group holds the extension host and the language server.
    return pid !== undefined && exitCode === null && signalCode === null && process.kill(-pid, 'SIGKILL');
  }

  async dispose(): Promise<void> {
    await this.quit();
    fs.rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }
}
