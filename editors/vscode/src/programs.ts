// Finds and runs other programs, such as Python and the server.
import { execFile } from 'node:child_process';
import { constants } from 'node:fs';
import { access, lstat, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { promisify } from 'node:util';
import type { LogOutputChannel } from 'vscode';
import type { Command, Host } from './platform';

const PROBE_TIMEOUT_MS = 60_000;

export const host: Host = { platform: process.platform, env: process.env, home: homedir() };

export async function isExecutable(file: string): Promise<boolean> {
  try {
    if (host.platform === 'win32') {
      // lstat is used because the Microsoft Store's python.exe is a special link on which stat fails.
      return !(await lstat(file)).isDirectory();
    }
    await access(file, constants.X_OK);
    return (await stat(file)).isFile();
  } catch {
    return false;
  }
}

export function withArgs(command: Command, ...args: string[]): Command {
  return { program: command.program, args: [...command.args, ...args] };
}

export function commandLine(command: Command): string {
  return [command.program, ...command.args].join(' ');
}

/** Runs programs in one folder, without a shell, and logs what they print. */
export class Runner {
  constructor(
    private readonly folder: string,
    private readonly log: LogOutputChannel,
  ) {}

  /** Runs a program and returns its standard output, or undefined if it failed. */
  async run(
    command: Command,
    limits: { signal?: AbortSignal; timeout?: number },
  ): Promise<string | undefined> {
    this.log.info(`Running ${commandLine(command)}`);
    try {
      const options = { ...limits, cwd: this.folder, windowsHide: true };
      const { stdout } = await promisify(execFile)(command.program, command.args, options);
      this.log.info(stdout.trim() || 'Done');
      return stdout;
    } catch (error) {
      const { message, stdout = '' } = error as Error & { stdout?: string };
      this.log.warn(`${stdout}${message}`.trim());
      return undefined;
    }
  }

  /** Returns what `--version` prints, or an empty string if the program is missing or broken. */
  async version(command: Command): Promise<string> {
    if (!(await isExecutable(command.program))) {
      return '';
    }
    return (await this.run(withArgs(command, '--version'), { timeout: PROBE_TIMEOUT_MS })) ?? '';
  }

  async isServer(command: Command): Promise<boolean> {
    return (await this.version(command)).startsWith('metadata-ls ');
  }
}
