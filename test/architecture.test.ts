// What the architecture page and the reference pages promise.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FALLBACKS } from '../src/report/fallbacks.ts';
import { SETTINGS, variableOf } from '../src/settings/registry.ts';
import { ROOT } from './e2e/workspace.ts';

const read = (path: string) => readFileSync(join(ROOT, path), 'utf8');

test.each([
  [
    'src',
    'cli report measure launch toolchain settings records analysis base',
    /(?:from |import\()'(?:\.\.\/)+(\w+)\//g,
  ],
  ['native', 'rank bench mpi coll stats shm host base', /#include "(\w+)\//g],
])('folders of %s use only those below them', (top, order, reference) => {
  const layers = order.split(' ');
  const upward = layers.flatMap((layer, depth) =>
    readdirSync(join(ROOT, top, layer), { recursive: true, encoding: 'utf8' })
      .filter((file) => /\.(ts|c|h)$/.test(file))
      .flatMap((file) =>
        [...read(join(top, layer, file)).matchAll(reference)]
          .filter(([, used]) => layers.slice(0, depth).includes(used))
          .map(([, used]) => `${layer}/${file} uses ${used}`),
      ),
  );
  expect(upward).toEqual([]);
});

test("the library's paths are the ones that the CLI and the docs know", () => {
  const paths = [...read('native/stats/paths.h').matchAll(/X\(\w+, "(\w+)"\)/g)].map(
    ([, name]) => name,
  );
  const forced = SETTINGS.find(({ key }) => key === 'coll.allreduce.algorithm')?.accepts.split(
    ', ',
  );
  expect(paths).toEqual([...(forced?.slice(1, -1) ?? []), ...FALLBACKS.keys()]);
  for (const name of paths) expect(read('docs/allreduce.md')).toContain(`| \`${name}\` |`);
});

test.each(SETTINGS)(
  '$key is documented, and read by the library if it is meant for it',
  (setting) => {
    const variable = variableOf(setting.key);
    expect(read('docs/settings.md')).toContain(
      `| \`${setting.key}\` | \`${variable}\` | ${setting.accepts} | ${setting.default} | ${setting.help} |`,
    );
    expect(read('native/base/settings.c').includes(`"${variable}"`)).toBe(
      setting.isNative ?? false,
    );
  },
);
