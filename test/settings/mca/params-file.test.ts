import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkParamsFile } from '../../../src/settings/mca/params-file.ts';
import { readParamsLines } from '../../../src/settings/mca/params-lexer.ts';
import { Workspace } from '../../e2e/workspace.ts';
import { VERSION_4, VERSION_5 } from './catalogues.ts';
import { askOpenMpi, catalogue } from './installed.ts';

const work = new Workspace();
const pathOf = (name: string, text: string) => join(work.path, work.write(name, text));

function report(text: string | Buffer, declared = catalogue) {
  return checkParamsFile(Buffer.from(text), declared)
    .map(({ line, severity, message }) => `${line} ${severity}: ${message}`)
    .join('\n');
}

test.each([
  '',
  '# a comment\n\n\tcoll_han_priority\t=\t100  \n// another\ncoll=^sm',
  '/* coll = nothing\n   more */ coll_han_priority = 100\n',
  '\ufeff# saved on Windows\r\n\r\ncoll_han_priority = 100\r\n',
  'coll_han_priority = 100 # a number ends at its last digit\n',
  '-mca coll_han_priority 100 --mca coll "^sm" # flags\n',
])('%j is clean, and Open MPI agrees', (text) => {
  expect(report(text).replace(/.*MPI_IN_PLACE.*\n?/g, '')).toBe('');
  const { values } = askOpenMpi(pathOf('clean.conf', text));
  expect(values.get('coll_han_priority')).toBe(
    text ? '100' : catalogue.parameters.coll_han_priority.default,
  );
});

test.each([
  ['\ncoll_han_prioity = 1\n', /^2 error.*Did you mean 'coll_han_priority'/],
  ['COLL_HAN_PRIORITY = 100\n', /^1 error.*Did you mean 'coll_han_priority'/],
  ['coll_han_priority = high\n', /^1 error.*as 0$/],
  ['coll_han_priority = "100"\n', /^1 error.*quotes.*drop them$/],
  ['btl = self,tcp # fast\n', /^1 error.*the comment.*own line$/],
  ['btl = self,tcp\r\nmpi_yield_when_idle = 1\r\n', /^1 error.*CRLF.*\n2 error.*CRLF.*ends$/],
  ['btl = self,tcp\rcoll = ^sm\r', /^1 error.*does not end a line at a CR/],
  ['coll_han_priority 100\n', /^1 error.*skips 'coll_han_priority 100'/],
  ['export btl=self\n', /^1 error.*skips 'export btl=self'/],
  ['; btl = self\n', /^1 error.*skips ';', and sets btl/],
  ['\n# btl = self', /^2 error.*final newline.*sets btl/],
  ['\n/* off\nbtl = self\n', /^2 error.*no \*\//],
  ['btl = self\nbtl = self,tcp\n', /^2 warning.*also set on line 1/],
  ['coll_tuned_bcast_algorithm = 3\n', /^1 error.*without coll_tuned_use_dynamic_rules = 1$/],
  [
    'coll_tuned_bcast_algorithm_segmentsize = 4K\n',
    /^1 warning.*without coll_tuned_bcast_algorithm$/,
  ],
  ['coll_han_use_dynamic_file_rules = 1\n', /^1 warning.*without coll_han_dynamic_rules_filename/],
  [
    'coll_tuned_dynamic_rules_filename = /no/such\n',
    /use_dynamic_rules = 1\n1 error.*no such file$/,
  ],
  ['coll_tuned_dynamic_rules_filename = near\n', /1 warning.*full path/],
  ['btl_tcp_if_include = lo\nbtl_tcp_if_exclude = eth0\n', /^1 error.*keep one\n2 error/],
  ['coll = ^han\ncoll_han_priority = 100\n', /^2 warning: HAN will not be used/],
  [`btl_tcp_if_include = ${'x'.repeat(9000)}\n`, /^1 error.*longer than the limit/],
  [Buffer.from('\ufeffbtl = self\n', 'utf16le'), /^1 error.*UTF-16/],
])('finding %#', (text, expected) => {
  expect(report(text)).toMatch(expected);
});

test('-x lines work only in Open MPI 4', () => {
  expect(report('-x A=1 -x B\n', VERSION_4)).toBe('');
  expect(report('-x A=1 -x B\n', VERSION_5)).toMatch(/^1 warning.*--tune/);
});

test('a file that is all mistakes is given up', () => {
  const findings = checkParamsFile(Buffer.from('nonsense = 1\n'.repeat(10_000)), catalogue);
  expect(findings).toHaveLength(201);
  expect(findings.at(-1)?.message).toMatch(/stopped checking/);
});

test('odd lines set what they set in Open MPI', () => {
  const name = 'coll_tuned_dynamic_rules_filename';
  const starts = [`${name} = `, `${name}=`, `-mca ${name} `, `--mca\t${name} `, name, '-x A=1 '];
  const others = `a|b/c| |\t|\n|\r\n|# |//|/*|*/|;|=|"a b" |'d'`.split('|');
  const piece = fc.constantFrom(...starts, ...others);
  fc.assert(
    fc.property(fc.array(piece, { minLength: 3, maxLength: 10, size: 'max' }), (pieces) => {
      const text = pieces.join('');
      const ours = [...readParamsLines(text)]
        .flatMap(({ assignments }) => assignments)
        .findLast((assignment) => assignment.name === name);
      const { values } = askOpenMpi(pathOf('odd.conf', text));
      expect(ours?.value ?? '').toBe(values.get(name));
    }),
    { seed: 1, numRuns: 20 },
  );
});

test.skipIf(!catalogue.version.startsWith('4.1'))(
  "HAN's crashes with MPI_IN_PLACE get a warning",
  () => {
    expect(report('coll_han_priority = 100\n')).toMatch(/^1 warning: .*use_simple_reduce=1$/m);
  },
);
