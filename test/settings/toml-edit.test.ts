import * as fc from 'fast-check';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { decodeText } from '../../src/base/user-file.ts';
import { changeConfig } from '../../src/settings/toml/edit.ts';
import { parseConfig } from '../../src/settings/toml/read.ts';

function change(before: string, key: string, text?: string, encoding: BufferEncoding = 'utf8') {
  return changeConfig(Buffer.from(before, encoding), { key, text }, 'f.toml').toString(encoding);
}

test.each([
  ['', 'coll.priority = -1\n'],
  ['\ufeff', '\ufeffcoll.priority = -1\n'],
  ['# mine', '# mine\ncoll.priority = -1'],
  ['COLL.Priority\t=  5  # why\r\n', 'COLL.Priority\t=  -1  # why\r\n'],
  ['[coll] # c\n\n[han]\n', '[coll] # c\npriority = -1\n\n[han]\n'],
  [
    '[coll]\r\n  allreduce.algorithm = "tiny"',
    '[coll]\r\n  allreduce.algorithm = "tiny"\r\n  priority = -1',
  ],
  ['# top\n\n# job\n[[job]]\n', '# top\n\ncoll.priority = -1\n\n# job\n[[job]]\n'],
  ['coll = {}\n', 'coll = { priority = -1 }\n'],
  ['coll = { priority = 3 }\n', 'coll = { priority = -1 }\n'],
  ['coll.priority = high # mend me\n', 'coll.priority = -1 # mend me\n'],
  ['coll.priority = [\n1,\n]\n', 'coll.priority = -1\n'],
  ['coll.priority = 1\ncoll.priority = 2\n', 'coll.priority = -1\n'],
])('setting a key in %j gives %j', (before, after) => {
  expect(change(before, 'coll.priority', '-1')).toBe(after);
});

test.each([
  ['\ufeffhan.priority = 1\r\nsimd = "auto"\r\n', '\ufeffsimd = "auto"\r\n'],
  ['simd = "auto"\nhan.priority = 1', 'simd = "auto"'],
  ['[han]\n  priority = 1  # why\n', '[han]\n  # why\n'],
  ['han = { priority = 1, a = 2 }', 'han = { a = 2 }'],
  ['han = { a = 2, priority = 1 }', 'han = { a = 2 }'],
  ['mca.coll_han_priority = 1\nhan.priority = 2\n', ''],
])('removing a key from %j gives %j', (before, after) => {
  expect(change(before, 'han.priority')).toBe(after);
});

test.each([
  ['latin1', '# caf\u00e9\n'],
  ['utf16le', '\ufeff# caf\u00e9\n'],
] as const)('a file in %s stays so', (encoding, text) => {
  expect(change(text, 'simd', 'auto', encoding)).toBe(`${text}simd = "auto"\n`);
});

test.each([
  ['coll = 5\n', /cannot change only coll.priority/],
  ['simd = auto\ncoll.priority = 1\n', /f.toml:1: error: not valid TOML/],
  ['coll.priority = [\nsimd = "auto"\n', /not valid TOML/],
  ['format = 2\n', /upgrade hpcrun/],
])('%j is left alone', (before, message) => {
  expect(() => change(before, 'coll.priority', '1')).toThrow(message);
});

const KEYS = [
  'simd',
  'coll.priority',
  'coll.allreduce.algorithm',
  'han.priority',
  'mca.btl',
  'mca.pml',
];
const LITERALS = [
  '1',
  '-2',
  'true',
  '"a # b"',
  "'[x] = {'",
  '"\\"}, "',
  '"""\n[coll]\nsimd = 1\n"""',
];
const JOB =
  "# job\n[[job]]\nrun = [\n  'a]', # one\n  { b = 1 },\n]\nbuild = '''\n[han]\npriority = 3'''";

const pair = fc.record({
  literal: fc.constantFrom(...LITERALS),
  equals: fc.constantFrom('=', ' = ', '\t=  '),
  isUpper: fc.boolean(),
  hasComment: fc.boolean(),
});

/** Each table is written as dotted keys, under a header or inline. */
const documents = fc
  .record({
    pairs: fc.tuple(...KEYS.map(() => fc.option(pair, { freq: 2 }))),
    styles: fc.tuple(...[0, 1, 2].map(() => fc.constantFrom('dotted', 'header', 'inline'))),
    job: fc.constantFrom('none', 'first', 'last'),
    newline: fc.constantFrom('\n', '\r\n', '\r'),
    bom: fc.constantFrom('', '\ufeff'),
    ending: fc.constantFrom('', '\n', '\n\n# end'),
  })
  .map(({ pairs, styles, job, newline, bom, ending }) => {
    const written = (prefix: string, cut: number, canComment = true) =>
      KEYS.flatMap((key, index) => {
        if (!pairs[index] || !key.startsWith(prefix)) return [];
        const { literal, equals, isUpper, hasComment } = pairs[index];
        const name = (isUpper ? key.toUpperCase() : key).slice(cut);
        return name + equals + literal + (hasComment && canComment ? ` # note "${index}` : '');
      });
    const top = written('simd', 0);
    const tables = job === 'first' ? [JOB] : [];
    for (const [index, table] of ['coll', 'han', 'mca'].entries()) {
      const cut = table.length + 1;
      if (styles[index] === 'dotted') top.push(...written(table, 0));
      if (styles[index] === 'header') tables.push('', `[${table}] # table`, ...written(table, cut));
      if (styles[index] === 'inline')
        top.push(`${table} = { ${written(table, cut, false).join(', ')} }`);
    }
    const lines = ['# top', ...top, ...tables, ...(job === 'last' ? [JOB] : [])];
    return { text: bom + (lines.join('\n') + ending).replaceAll('\n', newline), newline, bom };
  });

function meaning(raw: string) {
  const text = decodeText(Buffer.from(raw));
  const { entries, findings } = parseConfig(text, '/f.toml');
  return {
    settings: Object.fromEntries(entries.map((entry) => [entry.key, entry.text])),
    findings,
    jobs: parse(text).job,
    comments: text.match(/# (top|end|job|one|table|note "\d)/g),
  };
}

test('a change touches one key, and keeps jobs, comments, line endings and the mark', () => {
  const values = fc.oneof(fc.integer().map(String), fc.string({ unit: 'grapheme' }), fc.string());
  fc.assert(
    fc.property(
      documents,
      fc.constantFrom(...KEYS),
      fc.option(values, { nil: undefined, freq: 3 }),
      ({ text, newline, bom }, key, value) => {
        const after = change(text, key, value);
        const before = meaning(text);
        expect(meaning(after)).toEqual({
          ...before,
          settings: { ...before.settings, [key]: value },
        });
        expect(after.startsWith(`${bom}# top`) || after.startsWith(bom + key)).toBe(true);
        expect(/[\r\n]/.test(text) ? after.replaceAll(newline, '') : '').not.toMatch(/[\r\n]/);
        expect(change(after, key, value)).toBe(after);
      },
    ),
    { seed: 3, numRuns: 1000 },
  );
});
