// Builds metadata-ls.vsix: the bundled client, the server's wheel and the licences.
import { execFileSync } from 'node:child_process';
import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createVSIX } from '@vscode/vsce';
import { build } from 'esbuild';

const repository = '../..';
const python = process.env.PYTHON ?? (process.platform === 'win32' ? 'py' : 'python3');

function licencesOf(bundledFiles) {
  const folders = bundledFiles.flatMap((file) => file.match(/.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []);
  return [...new Set(folders)].sort().map((folder) => {
    const licence = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
    return `${folder.split('node_modules/').at(-1)}\n\n${readFileSync(join(folder, licence), 'utf8')}`;
  });
}

rmSync('dist', { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: ['src/extension.ts'],
  outfile: 'dist/extension.js',
  bundle: true,
  platform: 'node',
  target: 'node20',
  external: ['vscode'],
  minify: true,
  metafile: true,
});
writeFileSync('dist/third-party-licences.txt', licencesOf(Object.keys(metafile.inputs)).join('\n\n'));
copyFileSync(join(repository, 'LICENSE'), 'LICENSE');
// Most tests bring a server of their own, and the wheel is the slow part.
if (!process.argv.includes('--without-server')) {
  execFileSync(python, ['-m', 'pip', 'wheel', '--quiet', '--no-deps', '--wheel-dir', 'dist', repository], {
    stdio: 'inherit',
  });
}
await createVSIX({ packagePath: 'metadata-ls.vsix', dependencies: false, allowMissingRepository: true });
