// Format 2, and the files that a tuning writes.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeText } from '../../../src/base/user-file.ts';
import { COLLECTIVES } from '../../../src/settings/collectives.ts';
import { checkRules } from '../../../src/settings/rules/check.ts';
import { clash, hanParameters } from '../../../src/settings/selection/han-ways.ts';
import { explainOtherMachines, thisMachine } from '../../../src/settings/selection/machine.ts';
import { reviseRules } from '../../../src/settings/selection/merge.ts';
import {
  openMpiFileFrom,
  sourceOfOpenMpiFile,
} from '../../../src/settings/selection/open-mpi-file.ts';
import { parseCollRules } from '../../../src/settings/selection/read.ts';
import { encodeRules, formatRule, includes } from '../../../src/settings/selection/rule.ts';
import { tunedWays } from '../../../src/settings/selection/tuned-ways.ts';
import { ROOT } from '../../e2e/workspace.ts';

const FIXTURE = readFileSync(join(ROOT, 'test/fixtures/format-2-coll.rules'), 'utf8');
const MADE_ON = 'Example CPU 9000 with Open MPI 4.1.4';
const parse = (...lines: string[]) => parseCollRules(['format 2', ...lines].join('\n'));
const rule = (line: string) => parse(line).rules[0];

test.each([
  ['as it is', Buffer.from(FIXTURE)],
  ['with CRLF and a BOM', Buffer.from(`\ufeff${FIXTURE.replaceAll('\n', '\r\n').trimEnd()}`)],
  ['as UTF-16', Buffer.from(`\ufeff${FIXTURE}`, 'utf16le')],
])('format 2 is read %s', (_, bytes) => {
  const { rules, findings } = parseCollRules(decodeText(bytes));
  expect(findings).toEqual([]);
  expect(encodeRules(rules).split('/')).toEqual([
    'alltoall,comm,64,,0,,host',
    'allreduce,comm,4,4,262144,4194304,lanes,262144,exchange',
    'reduce,comm,4,4,1048576,1048576,tree,65536',
    'bcast,comm,4,4,65536,1048576,host,1048576',
    'alltoall,comm,4,4,8,128,host',
    'barrier,comm,0,,0,,hierarchical,0,host',
  ]);
  expect(rules.map(({ machine }) => machine)).toEqual([
    undefined,
    ...Array(4).fill(MADE_ON),
    undefined,
  ]);
  expect(parse(...rules.map(formatRule)).rules.map(formatRule)).toEqual(rules.map(formatRule));
});

test.each([
  ['bcast comm * * hierarchical segmnt=4K', /Did you mean 'segment'/],
  ['bcast comm * * hierarchical segment=8', /takes 1K to 64M/],
  ['bcast comm * * hierarchical segment=4K segment=8K', /given twice/],
  ['bcast node * * queue segment=4K', /segment= goes with/],
  ['bcast comm * * hierarchical leaders=exchange', /Choose from: nonblocking, host/],
  ['bcast node * * queue tuned=chain', /goes with the algorithm host/],
  [
    'allreduce node * * host tuned=ring',
    /Choose from: basic_linear, nonoverlapping, recursive_doubling, rabenseifner/,
  ],
  ['gather comm * 8:128 host tuned=basic_linear', /tuned= is not for gather/],
  ['scatter comm * 8:128 host tuned=basic_linear', /tuned= is not for scatter/],
  ['gather comm * * host han=simple', /han= is for bcast, reduce, allreduce/],
  ['bcast comm * * host han=simple tuned=chain', /keep one/],
])('%s is refused', (line, message) => {
  expect(parse(line)).toEqual({
    rules: [],
    findings: [{ severity: 'error', line: 2, message: expect.stringMatching(message) }],
  });
});

test('format 1 has no options', () => {
  const { findings } = parseCollRules('format 1\nbcast comm * * hierarchical segment=4K');
  expect(findings[0].message).toMatch(/write 'format 2'/);
});

test('only rules from another machine warn', () => {
  const explain = (text: string) =>
    explainOtherMachines({ path: 'f', ...parseCollRules(text) }, 'MPICH 4');
  expect(explain(FIXTURE)).toContain(`tuned on ${MADE_ON}, and this is`);
  expect(explain(FIXTURE.replace(MADE_ON, thisMachine('MPICH 4')))).toBeUndefined();
  expect(explain(FIXTURE.replace(MADE_ON, thisMachine('MPICH 5')))).toBeDefined();
});

const revise = (text: string, bytes, ...lines: string[]) =>
  reviseRules(text, {
    scopes: [{ collective: 'bcast', level: 'node', ranks: 4, bytes }],
    machine: 'here',
    remark: 'today',
    rules: lines.map((line) => ({ rule: rule(line), finding: '2x' })),
  });

test('a revision keeps comments and other rules, and repeats without growing', () => {
  const before = '# ours\nformat 1\nbcast node * * host # why\nreduce  node * * slices\n';
  const again = (text: string) =>
    revise(text, { least: 8, most: 4096 }, 'bcast node 4 1K:4K streamed');
  const { text, replaced } = again(before);
  expect(text).toBe(`# ours
format 2
# replaced by hpcrun tune: bcast node * * host # why
bcast node :3 * host
bcast node 5: * host
bcast node 4 :7 host
bcast node 4 4097: host
reduce  node * * slices

machine here  # today
bcast node 4 1K:4K streamed  # measured: 2x
`);
  expect(replaced).toBe(1);
  expect(again(text).text).toBe(text);
  expect(parseCollRules(revise('', { least: 0, most: Infinity }).text)).toEqual({
    rules: [],
    findings: [],
  });
});

test('a rule wholly beyond the measured sizes stays, and one that reaches them goes whole', () => {
  const [bytes, measured] = [Infinity, 4096].map((most) => ({ least: 0, most }));
  const { text } = reviseRules('format 2\nbcast node 4 16M:64M streamed\nbcast node 4 * host', {
    scopes: [{ collective: 'bcast', level: 'node', ranks: 4, bytes, measured }],
    machine: 'here',
    remark: 'today',
    rules: [],
  });
  expect(parseCollRules(text).rules.map(({ algorithm }) => algorithm)).toEqual(['streamed']);
});

test('a revision changes the choice for no call outside its scope, and leaves none inside', () => {
  const ends = fc.tuple(fc.integer({ min: 2, max: 8 }), fc.nat(4));
  const range = fc.oneof(
    fc.constant('*'),
    ends.map(([from, more]) => `${from}:${more === 4 ? '' : from + more}`),
  );
  const line = fc.tuple(
    fc.constantFrom('bcast', 'gather'),
    fc.constant('node'),
    range,
    range,
    fc.constantFrom('host', 'queue', 'streamed'),
  );
  const calls = ['bcast', 'gather'].flatMap((name) =>
    [2, 3, 4, 5, 99].flatMap((ranks) =>
      Array.from({ length: 13 }, (_, bytes) => ({ name, ranks, bytes })),
    ),
  );
  const property = fc.property(fc.array(line), ends, (lines, [least, more]) => {
    const text = ['format 1', ...lines.map((words) => words.join(' '))].join('\n');
    const scope = { least, most: least + more };
    const [before, after] = [text, revise(text, scope).text].map((one) => {
      const { rules } = parseCollRules(one);
      return calls.map(
        ({ name, ranks, bytes }) =>
          rules.find(
            (own) =>
              own.collective === name && includes(own.ranks, ranks) && includes(own.bytes, bytes),
          )?.algorithm,
      );
    });
    const isInside = ({ name, ranks, bytes }) =>
      name === 'bcast' && ranks === 4 && includes(scope, bytes);
    expect(after).toEqual(before.map((choice, at) => (isInside(calls[at]) ? undefined : choice)));
  });
  fc.assert(property, { seed: 1 });
});

test.each(['4.1.4', '5.0.11'])(
  'the file for Open MPI %s is clean with every algorithm, or none',
  (version) => {
    const lines = COLLECTIVES.flatMap((name) =>
      tunedWays(name).map(
        (way, at) =>
          `${name} comm ${at + 2} ${name === 'barrier' ? '*' : '8:4K'} host tuned=${way}`,
      ),
    );
    for (const source of [['format 2', ...lines].join('\n'), 'format 2']) {
      const file = openMpiFileFrom(source);
      const said = checkRules('tuned', Buffer.from(file), version).map(({ message }) => message);
      expect(said).toEqual(
        source === 'format 2' ? ['the file has no rules, and so no effect'] : [],
      );
      expect(sourceOfOpenMpiFile(file)).toBe(source);
      expect(sourceOfOpenMpiFile(`${file}# by hand\n`)).toBeUndefined();
    }
  },
);

test("HAN gets only its rules' collectives, and never a pipeline that crashes in place", () => {
  const rules = ['bcast', 'reduce'].map((name) =>
    rule(`${name} comm 4 * host han=pipelined segment=1M`),
  );
  const toTuned = ['barrier', 'gather', 'scatter', 'allgather'].map((name) => [
    `coll_han_${name}_dynamic_global_communicator_module`,
    '3',
  ]);
  expect(hanParameters(rules, '4.1.4')).toEqual({
    coll_han_priority: '35',
    coll_han_bcast_segsize: '1048576',
    coll_han_use_simple_reduce: 'true',
    coll_han_use_simple_allreduce: 'true',
    ...Object.fromEntries(toTuned),
  });
  expect(hanParameters(rules, '5.0.11')).toEqual({
    coll_han_bcast_segsize: '1048576',
    coll_han_reduce_segsize: '1048576',
  });
});

test.each([
  ['bcast comm 4 * host', '5.0.11', true],
  ['bcast comm 4 * host han=simple', '4.1.4', false],
  ['bcast comm 4 * hierarchical', '4.1.4', false],
  ['reduce comm 4 * host tuned=linear', '4.1.4', false],
  ['allreduce comm 4 * host', '4.1.4', true],
  ['allreduce comm 4 * host', '5.0.11', false],
])("beside HAN's simple bcast, %s on %s clashes: %s", (line, version, clashes) => {
  expect(clash(rule('bcast comm 4 * host han=simple'), rule(line), version)).toBe(clashes);
});
