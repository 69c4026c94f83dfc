// Bundles src/ into dist/. Loading the packages file by file would take most of the launch budget.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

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
  outdir: 'dist',
  outExtension: { '.js': '.mjs' },
  bundle: true,
  splitting: true,
  minifyWhitespace: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  external: ['zx'],
  metafile: true,
  define: { __filename: 'import.meta.url' },
  // CommonJS packages in the bundle require Node's own modules.
  banner: {
    js: "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);",
  },
});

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
