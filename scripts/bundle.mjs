// Bundles src/ into dist/. Loading the packages file by file would take most of the launch budget.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Script } from 'node:vm';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

// A global install from git runs this script without having installed the development packages.
if (!existsSync('node_modules/esbuild')) {
  const flags = ['--global=false', '--prefix', '.', '--ignore-scripts', '--include=dev'];
  execFileSync('npm', ['ci', ...flags], { stdio: 'inherit' });
}

const { build } = await import('esbuild');
rmSync('dist', { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: ['src/cli/main.ts'],
  outfile: 'dist/main.js',
  bundle: true,
  minifyWhitespace: true,
  // One function that bin/hpcrun calls, which Node starts sooner than an ES module.
  format: 'cjs',
  banner: { js: "(function (require, __dirname, __filename) { 'use strict';" },
  footer: { js: '})' },
  supported: { 'dynamic-import': false },
  define: { 'import.meta.dirname': '__dirname' },
  platform: 'node',
  target: 'node20',
  external: ['zx'],
  metafile: true,
});

writeFileSync(
  'dist/main.js.cache',
  new Script(readFileSync('dist/main.js', 'utf8')).createCachedData(),
);

const bundled = new Set(
  Object.keys(metafile.inputs).flatMap(
    (path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
  ),
);
const notices = [...bundled].flatMap((folder) =>
  readdirSync(folder)
    .filter((name) => /^licen[cs]e/i.test(name))
    .map((name) => `${folder}\n\n${readFileSync(join(folder, name), 'utf8')}`),
);
writeFileSync('dist/LICENSES.txt', notices.join('\n\n'));
