import { expect, test } from 'vitest';
import { assignmentsIn, resolveSettings } from '../../../src/settings/resolve.ts';
import { judgeSelection } from '../../../src/settings/selection/judge.ts';
import { parseCollRules } from '../../../src/settings/selection/read.ts';

/** `words` are the lines of an hpcrun.toml, without `coll.`. */
function judge(words: string, { rules = '', ...more } = {}) {
  const entries = words.split(' ').map((word, index) => {
    const [key, text] = word.split('=');
    return { key: `coll.${key}`, text, line: index + 1 };
  });
  return judgeSelection({
    settings: resolveSettings(assignmentsIn('hpcrun.toml', entries)),
    rules: parseCollRules(`format 1\n${rules}`).rules,
    ...more,
  })
    .map(({ severity, message }) => `${severity}: ${message}`)
    .join('\n');
}

test.each([
  ['reproducible=true priority=-1', {}, /^error: .*coll.priority=-1 \(hpcrun.toml:2\)/],
  ['reproducible=true', { plain: true }, /^error: .*without hpcrun's library/],
  ['reproducible=true reduce.algorithm=host', {}, /^error: .*coll.reduce.algorithm=host/],
  ['reproducible=true bcast.algorithm=host allreduce.algorithm=slices', {}, /^$/],
  ['reproducible=true allreduce.algorithm=lanes', {}, /^warning: .*lanes has no effect/],
  ['reproducible=true allreduce.algorithm=single_copy', {}, /^warning: .*no effect under/],
  [
    'reproducible=true rules=a',
    { rules: 'bcast comm * * host\nreduce comm * * host' },
    /^warning: .*line 3 of/,
  ],
  ['reproducible=false priority=-1', { plain: true }, /^$/],
  ['priority=-1 segment_size=4K', {}, /^warning: coll.segment_size has no effect: .*off$/],
  ['bcast.algorithm=queue', { plain: true }, /^warning: coll.bcast.algorithm has no effect/],
])('%s with %j', (words, more, expected) => {
  expect(judge(words, more)).toMatch(expected);
});

test.each([
  ['segment_size=4K', [4], /all ranks are on one/],
  ['segment_size=4K', [2, 2], /^$/],
  ['segment_size=4K', undefined, /^$/],
  ['segment_size=4K ranks_per_node=2', [4], /^$/],
  ['ranks_per_node=4', [4, 2], /no host has more than 4 ranks/],
  ['bcast.algorithm=nonblocking', [4], /all ranks are on one/],
  ['bcast.algorithm=nonblocking', [1, 1], /one rank on each node/],
  ['allreduce.algorithm=exchange', [2, 2], /^$/],
  ['allreduce.algorithm=exchange ranks_per_node=2', [3, 2], /two nodes, and the job has 3/],
  ['bcast.algorithm=host', [4], /^$/],
  ['bcast.algorithm=hierarchical', [1, 1], /^$/],
  ['bcast.algorithm=queue', [2, 2], /^$/],
  ['bcast.algorithm=queue', [1, 1], /each node has one rank/],
  ['bcast.algorithm=queue ranks_per_node=1', [4], /each node has one rank/],
  ['allreduce.algorithm=whole', [2, 2], /only on communicators within one node/],
  ['allreduce.algorithm=whole', [4], /^$/],
])('%s on hosts of %j', (words, ranksPerHost, expected) => {
  expect(judge(words, { ranksPerHost })).toMatch(expected);
});

test('rules that are all for calls across nodes do nothing on one', () => {
  const rules = 'bcast comm * * host';
  expect(judge('rules=a', { rules, ranksPerHost: [2] })).toMatch(/coll.rules has no effect/);
  expect(judge('rules=a', { rules: `${rules}\nbcast node * * host`, ranksPerHost: [2] })).toBe('');
});
