import { join, resolve } from 'node:path';
import { build } from 'esbuild';

export const ROOT = resolve(import.meta.dirname, '../..');

/** `exports` is a module that names TypeScript files from the root. */
export async function loadTypeScript(exports) {
  const { outputFiles } = await build({
    stdin: { contents: exports, resolveDir: ROOT },
    define: { 'import.meta.dirname': JSON.stringify(join(ROOT, 'test/records')) },
    external: ['execa', 'zx'],
    bundle: true,
    format: 'esm',
    platform: 'node',
    write: false,
  });
  return import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
}
