// Lists where programs may be on each operating system. Nothing here reads the disk, so the
// rules for Windows and macOS can be tested on Linux.
import * as path from 'node:path';

export interface Host {
  platform: NodeJS.Platform;
  env: NodeJS.ProcessEnv;
  home: string;
}

export interface Command {
  program: string;
  args: string[];
}

function pathsOf(host: Host): path.PlatformPath {
  return host.platform === 'win32' ? path.win32 : path.posix;
}

/** Adds `.exe` on Windows, where a `.bat` or `.cmd` file would need a shell, which we never use. */
function withExecutableSuffix(host: Host, program: string): string {
  return host.platform === 'win32' && !/\.exe$/i.test(program) ? `${program}.exe` : program;
}

/** Lists the files that a program name without a folder may stand for, in the order of PATH. */
export function candidatesOnPath(host: Host, name: string): string[] {
  const paths = pathsOf(host);
  const isWindows = host.platform === 'win32';
  const variable = Object.keys(host.env).find((key) => (isWindows ? key.toUpperCase() : key) === 'PATH');
  return (
    (host.env[variable ?? 'PATH'] ?? '')
      .split(paths.delimiter)
      .map((folder) => (isWindows ? folder.replaceAll('"', '') : folder))
      // Skip relative PATH entries, which would let the open folder supply the program.
      .filter((folder) => paths.isAbsolute(folder))
      .map((folder) => paths.join(folder, withExecutableSuffix(host, name)))
  );
}

/**
 * Lists the files that the `metadata-ls.path` setting may mean. A relative path needs a workspace.
 */
export function candidatesForSetting(host: Host, setting: string, workspace: string | undefined): string[] {
  const paths = pathsOf(host);
  const expanded = setting.replace(/^~(?=[\\/])/, () => host.home).replace(/^\$\{workspaceFolder\}/, '.');
  if (paths.basename(expanded) === expanded) {
    return candidatesOnPath(host, expanded);
  }
  const program = withExecutableSuffix(host, expanded);
  if (paths.isAbsolute(program)) {
    return [paths.normalize(program)];
  }
  return workspace === undefined ? [] : [paths.join(workspace, program)];
}

/** Lists the commands that may start a Python new enough for the server, the likeliest first. */
export function pythonCandidates(host: Host): Command[] {
  const onPath = (name: string, ...args: string[]) =>
    candidatesOnPath(host, name).map((program) => ({ program, args }));
  if (host.platform === 'win32') {
    return [...onPath('py', '-3'), ...onPath('python'), ...onPath('python3')];
  }
  const versioned = [15, 14, 13, 12, 11].flatMap((minor) => onPath(`python3.${minor}`));
  const plain = [...onPath('python3'), ...onPath('python')];
  // On macOS, plain `python3` is tried last: Apple's own is too old, and may open an installer dialog.
  return host.platform === 'darwin' ? [...versioned, ...plain] : [...plain, ...versioned];
}

export function environmentPython(host: Host, environment: string): string {
  const inside = host.platform === 'win32' ? ['Scripts', 'python.exe'] : ['bin', 'python'];
  return pathsOf(host).join(environment, ...inside);
}
