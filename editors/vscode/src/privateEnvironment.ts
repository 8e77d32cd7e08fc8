// Installs the server that the extension bundles, as a wheel, into a private virtual environment.
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdtemp, readdir, readFile, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import * as vscode from 'vscode';
import { type Command, environmentPython, pythonCandidates } from './platform';
import { host, Runner, withArgs } from './programs';

const FOLDER_PREFIX = 'server-';
const COMPLETE_MARKER = 'installed';
const HOUR_MS = 60 * 60 * 1000;
const ABANDONED_AFTER_MS = 7 * 24 * HOUR_MS;
const OLDEST_PYTHON_MINOR = 11;

const ALTERNATIVE = 'Or install the server yourself and set "metadata-ls.path".';
const NO_PYTHON = `metadata-ls needs Python 3.${OLDEST_PYTHON_MINOR} or newer, and none is on PATH. Install it and restart VS Code. ${ALTERNATIVE}`;
const NO_VENV = `metadata-ls could not create a Python environment. On Debian or Ubuntu, install python3-venv and retry. ${ALTERNATIVE}`;
const PIP_FAILED = `metadata-ls could not install its server. Check that pip can reach PyPI and retry; the log has pip's output. ${ALTERNATIVE}`;
const NETRON_FAILED =
  "metadata-ls could not install the netron package. Check that pip can reach PyPI and retry; the log has pip's output.";
const FIND_NETRON = 'import importlib.util as u; print(u.find_spec("netron").submodule_search_locations[0])';
const PIP_INSTALL = ['-I', '-m', 'pip', 'install', '--no-input', '--no-user', '--disable-pip-version-check'];
const CANCELLED = 'Installing the metadata-ls server was cancelled.';

function serverIn(environment: string): Command {
  // Without -I, Python would run a folder named metadata_ls in the workspace instead of the server.
  return { program: environmentPython(host, environment), args: ['-I', '-m', 'metadata_ls'] };
}

let heartbeat: NodeJS.Timeout | undefined;

/**
 * Renews the modification time of the environment's folder every hour. Any window deletes the
 * environments that have not been touched for a week, and this one must not be among them.
 */
async function markInUse(environment: string): Promise<void> {
  const touch = () => utimes(environment, new Date(), new Date()).catch(() => {});
  clearInterval(heartbeat);
  heartbeat = setInterval(touch, HOUR_MS).unref();
  await touch();
}

export class PrivateEnvironment {
  private readonly storage: string;
  private readonly runner: Runner;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
  ) {
    this.storage = context.globalStorageUri.fsPath;
    this.runner = new Runner(this.storage, log);
  }

  /** Returns the command that starts the server, after installing it if it is missing, broken or outdated. */
  async ensure(): Promise<Command> {
    const wheel = await this.bundledWheel();
    const prefix = await this.folderPrefix(wheel);
    const environment = (await this.findInstalled(prefix)) ?? (await this.installWithProgress(wheel, prefix));
    await markInUse(environment);
    this.removeAbandoned().catch((error) => this.log.warn(`Could not look for old servers: ${error}`));
    return serverIn(environment);
  }

  /** Installs or upgrades the netron package in the private environment, and returns its folder. */
  async installNetron(): Promise<string> {
    const { program } = await this.ensure();
    const title = 'Installing Netron';
    const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
    return vscode.window.withProgress(options, async (_, token) => {
      const cancellation = new AbortController();
      token.onCancellationRequested(() => cancellation.abort());
      const python = (...args: string[]) => this.runner.run({ program, args }, { signal: cancellation.signal });
      await python(...PIP_INSTALL, '--upgrade', 'netron');
      // Look for Netron even if pip failed, since a copy installed earlier still works offline.
      const folder = await python('-I', '-X', 'utf8', '-c', FIND_NETRON);
      if (folder === undefined) {
        throw token.isCancellationRequested ? new vscode.CancellationError() : new Error(NETRON_FAILED);
      }
      return folder.trim();
    });
  }

  private async findInstalled(prefix: string): Promise<string | undefined> {
    for (const name of await readdir(this.storage)) {
      const environment = join(this.storage, name);
      const isCurrent = name.startsWith(prefix) && existsSync(join(environment, COMPLETE_MARKER));
      if (isCurrent && (await this.runner.isServer(serverIn(environment)))) {
        return environment;
      }
    }
    return undefined;
  }

  private async bundledWheel(): Promise<string> {
    const folder = this.context.asAbsolutePath('dist');
    const name = (await readdir(folder)).find((file) => file.endsWith('.whl'));
    if (name === undefined) {
      throw new Error('This build of the metadata-ls extension carries no server. Set "metadata-ls.path".');
    }
    return join(folder, name);
  }

  /**
   * Returns how the folder names of this build's environments start. The name holds a hash of the
   * wheel as well as the version, since two local builds have the same version number.
   */
  private async folderPrefix(wheel: string): Promise<string> {
    const hash = createHash('sha256');
    hash.update(this.context.extension.packageJSON.version);
    hash.update(await readFile(wheel));
    return `${FOLDER_PREFIX}${hash.digest('hex').slice(0, 8)}-`;
  }

  private async installWithProgress(wheel: string, prefix: string): Promise<string> {
    // Each attempt gets a new folder, so that two windows can install at the same time without a lock.
    const environment = await mkdtemp(join(this.storage, prefix));
    const cancellation = new AbortController();
    try {
      await vscode.window.withProgress(
        {
          location: vscode.ProgressLocation.Notification,
          title: 'Installing metadata-ls',
          cancellable: true,
        },
        async (progress, token) => {
          token.onCancellationRequested(() => cancellation.abort());
          progress.report({ message: 'creating a Python environment' });
          await this.create(environment, cancellation.signal);
          progress.report({ message: `${basename(wheel)} and its dependencies` });
          await this.install(wheel, environment, cancellation.signal);
        },
      );
      return environment;
    } catch (error) {
      await this.remove(environment);
      throw cancellation.signal.aborted ? new Error(CANCELLED) : error;
    }
  }

  private async create(environment: string, signal: AbortSignal): Promise<void> {
    let failure = NO_PYTHON;
    for (const python of pythonCandidates(host)) {
      signal.throwIfAborted();
      const minor = /^Python 3\.(\d+)/.exec(await this.runner.version(python))?.[1];
      if (Number(minor) >= OLDEST_PYTHON_MINOR) {
        const create = withArgs(python, '-I', '-m', 'venv', '--clear', environment);
        if ((await this.runner.run(create, { signal })) !== undefined) {
          return;
        }
        failure = NO_VENV;
      }
    }
    throw new Error(failure);
  }

  private async install(wheel: string, environment: string, signal: AbortSignal): Promise<void> {
    const program = environmentPython(host, environment);
    const args = [...PIP_INSTALL, wheel];
    const output = await this.runner.run({ program, args }, { signal });
    // The server is tried out, since pip also succeeds if the user's pip.conf sends it to another folder.
    if (output === undefined || !(await this.runner.isServer(serverIn(environment)))) {
      throw new Error(PIP_FAILED);
    }
    await writeFile(join(environment, COMPLETE_MARKER), '');
  }

  private async removeAbandoned(): Promise<void> {
    for (const name of await readdir(this.storage)) {
      const folder = join(this.storage, name);
      if (name.startsWith(FOLDER_PREFIX) && Date.now() - (await stat(folder)).mtimeMs > ABANDONED_AFTER_MS) {
        await this.remove(folder);
      }
    }
  }

  /**
   * Deletes an environment, starting with the file that marks it as complete. The rest may fail
   * halfway, as Windows locks files in use and pip may still be writing.
   */
  private async remove(environment: string): Promise<void> {
    try {
      await rm(join(environment, COMPLETE_MARKER), { force: true });
      await rm(environment, { recursive: true, force: true, maxRetries: 3 });
    } catch (error) {
      this.log.warn(`Could not remove ${environment}: ${error}`);
    }
  }
}
