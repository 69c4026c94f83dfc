import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeText } from '../../src/base/user-file.ts';
import { slotsOf } from '../../src/settings/host-entry.ts';
import { expandHostRanges } from '../../src/settings/host-ranges.ts';
import { parseHostfile } from '../../src/settings/hostfile.ts';

const parse = (text: string) => parseHostfile(decodeText(Buffer.from(text)));
const slots = (text: string) => parse(text).hosts.map((host) => `${host.name}:${slotsOf(host)}`);

test.each([
  'a slots=2\nb slots=3\n',
  'a:2\nb:3',
  '\ufeff# mine\r\n\r\na\tSLOTS = 2  # two\r\n  b : 3\r\n',
  'a cpu=2 max-slots=8\rb count=3 slots_max=3',
  '// all\na slots=2 /* old:\nc slots=9 */\nb max_slots=3\n',
  'a\nA\nb\nb\nb\n',
  'a:2\nc:1\nd slots=0\nb:3\n^c\n',
  'a slots="2"\nb\u00a0slots=3',
])('%j has 2 and 3 slots', (text) => {
  expect(slots(text)).toEqual(['a:2', 'b:3']);
  expect(parse(text).findings).toEqual([]);
});

test('logins and caps are kept', () => {
  expect(parse('me@a port=22 max_slots=4\nb:1 user=you').hosts).toEqual([
    { name: 'a', user: 'me', port: 22, maxSlots: 4 },
    { name: 'b', user: 'you', slots: 1 },
  ]);
});

test.each([
  ['a\nb slot5=2', 2, 'error', /Did you mean 'slots'/],
  ['a slots=two', 1, 'error', /slots takes a number/],
  ['a:-1', 1, 'error', /takes a number/],
  ['a:2 slots=2', 1, 'error', /two numbers/],
  ['a slots=4 max_slots=2', 1, 'error', /more than max_slots/],
  ['a 4', 1, 'error', /write slots=4/],
  ['a,b', 1, 'error', /one host on each line/],
  ['-oProxyCommand=x', 1, 'error', /not a host/],
  ['a;reboot', 1, 'error', /not a host/],
  ['a username=-x', 1, 'error', /not a host/],
  ['fe80::1', 1, 'error', /IPv6/],
  ['+n0', 1, 'error', /relative/],
  ['rank 0=a slot=1', 1, 'error', /rankfile/],
  ['/* a\nb */\nc\n/* d\n', 4, 'error', /never closed/],
  ['# nothing', 1, 'error', /names no host/],
  ['a:2 ifhn=a-ib\nb:2 ifhn=b-ib', 1, 'warning', /launch.interfaces/],
  ['a\nb\na\nb', 3, 'warning', /--placement cyclic/],
])('%j is reported at line %i', (text, line, severity, message) => {
  expect(parse(text).findings).toEqual([
    { line, severity, message: expect.stringMatching(message) },
  ]);
});

test('100,000 lines are read whole, and a file of mistakes is given up on', () => {
  const lines = Array.from({ length: 100_000 }, (_, index) => `node${index} slots=2`);
  expect(parse(lines.join('\n')).hosts).toHaveLength(100_000);
  expect(parse('? ?\n'.repeat(100_000)).findings).toHaveLength(1001);
});

test('any text gives hosts or findings', () => {
  const pieces = fc.constantFrom('a', ':', '2', ' ', '\n', '=', 'slots', '/*', '*/', '#', '^', '@');
  const property = fc.property(fc.array(pieces), (parts) => {
    const { hosts, findings } = parse(parts.join(''));
    expect(hosts.length + findings.length).toBeGreaterThan(0);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test.each([
  ['a,b', 'a b'],
  ['n[08-10,3]:2, x', 'n08:2 n09:2 n10:2 n3:2 x'],
  ['r[1-2]n[1-2]', 'r1n1 r1n2 r2n1 r2n2'],
])('%s expands to %s', (list, names) => {
  expect(expandHostRanges(list).join(' ')).toBe(names);
});

test.each(['n[4-1]', 'n[a]', 'n[1-999999999]', 'n[1-9999][1-9999]'])('%s is refused', (list) => {
  expect(() => expandHostRanges(list)).toThrow(/range|more than/);
});
