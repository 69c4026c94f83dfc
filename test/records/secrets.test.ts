import { readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { maskArguments, maskText } from '../../src/records/secret-text.ts';
import { withoutSecrets } from '../../src/records/secrets.ts';
import { storeRecord } from '../../src/records/store.ts';
import { released, useScratchStore } from './scratch-store.ts';

const scratch = useScratchStore();
const stored = (changes: object, exported = {}) =>
  withoutSecrets({ ...released('run'), ...changes }, exported);

test.each([
  ['--password=pw', '--password=***'],
  ['--db-password pw -n 4', '--db-password *** -n 4'],
  ['-passwd -x9!k', '-passwd ***'],
  ['--apiKey 0123456789 in.dat', '--apiKey *** in.dat'],
  ['env HF_TOKEN=hf_abcdef ./app', 'env HF_TOKEN=*** ./app'],
  ['-Ddb.password=pw', '-Ddb.password=***'],
  ['--define=client_secret=pw', '--define=client_secret=***'],
  ['--db=postgres://me:p@ss@db:5432/x', '--db=postgres://me:***@db:5432/x'],
  ['https://ghp_0123456789abcdefghij@host/r.git', 'https://***@host/r.git'],
  ['https://host/x?a=1&token=abcdef&sig=q%3D&b=2', 'https://host/x?a=1&token=***&sig=***&b=2'],
  ['/usr/bin/sshpass -p pw ssh -p 22', '/usr/bin/sshpass -p *** ssh -p 22'],
  ['sshpass -ppw ssh', 'sshpass -p*** ssh'],
])('the arguments %s are stored as %s', (typed, expected) => {
  expect(maskArguments(typed.split(' '))).toEqual(expected.split(' '));
});

test.each([
  ["sshpass -p 'two words' ssh -p 22", 'sshpass -p *** ssh -p 22'],
  ['./app --password "two words"; PGPASSWORD=pw ./b', './app --password ***; PGPASSWORD=*** ./b'],
  ['Authorization: Bearer abc.def', 'Authorization: Bearer ***'],
  ['Server=db;Password=pw;Port=1', 'Server=db;Password=***;Port=1'],
])('the text %s is stored as %s', (text, expected) => {
  expect(maskText(text)).toBe(expected);
});

test.each([
  'lmp -in in.lj -var seed 123456 -p 2x2 -k on',
  './ring --token 42 --token=7 --tokens 1000000 --token-budget=1000000 --eos-token=<|end|>',
  './train --max-token abcdef123456',
  './train --max-tokens=1000000 --tokenizer gpt2-large TOKENIZERS_PARALLELISM=disabled',
  './sort --key=timestamp --sort-key timestamp --second-pass refine --secret-sharing shamir',
  './app --password-file /run/pw --no-password input.dat --secret=false --password --verbose',
  './app --credentials /etc/passwd --password -v',
  'https://host:8080/a@b ssh://git@host/r.git user@host:path sshpass -e ssh -p 22',
])('%s is stored as typed', (line) => {
  expect(maskArguments(line.split(' '))).toEqual(line.split(' '));
  expect(maskText(line)).toBe(line);
});

test("a secret variable's value is masked wherever it went", () => {
  vi.stubEnv('AWS_SECRET_ACCESS_KEY', 'from/the+shell$&');
  vi.stubEnv('LICENSE_KEY', 'overridden');
  const exported = { LICENSE_KEY: 'overridden-by-x', DB_PASSWORD: '4711' };
  const text = 'from/the+shell$& overridden-by-x overridden';
  const record = storeRecord(
    {
      ...released('run'),
      label: text,
      failure: text,
      command: ['./app', `-k${text}`, '4711', '--pin=4711', '147110'],
      settings: { 'mca.x': text },
      missing: [{ ranks: [0], host: null, reason: text }],
    },
    exported,
  );
  expect(record.command).toEqual(['./app', '-k*** *** ***', '***', '--pin=***', '147110']);
  const file = readFileSync(`.hpcrun/runs/${record.id}.json`, 'utf8');
  expect(file).not.toMatch(/shell|overridden|by-x/);
  expect(scratch.messages).toEqual([expect.stringMatching(/label .* stored as '\*\*\* /)]);
});

test('ordinary variables mask nothing', () => {
  const names = 'PWD OLDPWD SSH_AUTH_SOCK CACHE_KEY TOKEN_FILE KEYBOARD PASSES OMP_PLACES';
  const exported = Object.fromEntries(names.split(' ').map((name) => [name, 'solver']));
  const command = ['./solver', '1', 'true', '/etc/passwd'];
  const switches = { HAS_SECRET: '1', A_PASSWORD: 'true', APP_CREDENTIALS: '/etc/passwd' };
  expect(stored({ command }, { ...exported, ...switches })).toEqual({
    ...released('run'),
    command,
  });
});

test.each([';', ','])('settings keep all but their secrets, in a list parted by %s', (mark) => {
  const ordinary = {
    'coll.priority': 50,
    'mca.btl_openib_pkey': '0x8001ff',
    'mca.plm_rsh_pass_libpath': '/opt/none',
    'mca.mca_base_env_list_delimiter': mark,
  };
  const { settings, command } = stored({
    command: ['./app', 'two words'],
    settings: {
      ...ordinary,
      'launch.agent': 'sshpass -p pw ssh',
      'mca.orte_precondition_transports': '0123456789abcdef-0123456789abcdef',
      'mca.mca_base_env_list': ['A=1', 'MY_TOKEN=two words', 'HF_TOKEN', 'B=2'].join(mark),
    },
  });
  expect(settings).toEqual({
    ...ordinary,
    'launch.agent': 'sshpass -p *** ssh',
    'mca.orte_precondition_transports': '***',
    'mca.mca_base_env_list': ['A=1', 'MY_TOKEN=***', 'HF_TOKEN', 'B=2'].join(mark),
  });
  expect(command).toEqual(['./app', '***']);
});
