// Asks every host, before the launch, what it has and whether it sees the job's files.
import { Refusal } from '../base/errors.ts';
import { interrupted } from '../base/interrupt.ts';
import { type Answers, checkHosts, connectSeconds, needsOf } from './host-problems.ts';
import type { Job } from './job.ts';
import type { KeeperCommand } from './keeper-commands.ts';
import type { HostFacts } from './keeper-messages.ts';
import { type Keeper, Keepers } from './keepers.ts';
import { encodeArgument } from './words.ts';

/** By host name. */
export type Survey = ReadonlyMap<string, HostFacts>;

/** ssh's server and the name service both refuse a flood. */
const CONNECTIONS_AT_ONCE = 64;
const MOST_HOSTS = 4096;

/** Starts the `remote` keepers too. `orders` go to each keeper first. */
export async function surveyHosts(
  job: Job,
  keepers: Keepers,
  remote: readonly KeeperCommand[],
  orders: readonly string[],
): Promise<Survey> {
  if (remote.length > MOST_HOSTS)
    throw new Refusal(
      `the job has ${remote.length} hosts, and outside Slurm the limit is ${MOST_HOSTS}`,
    );
  const needs = remote.length > 0 ? needsOf(job) : [];
  const questions = [
    ...orders,
    ...needs.map(({ mode, path }) => `file ${mode} ${encodeArgument(path)}`),
    'host',
  ];
  const answers = new Map<Keeper, Answers>();
  const stopListening = keepers.listen((keeper, message) => {
    const own = answers.get(keeper);
    if (own && message.type === 'file') own.files.push(message);
    if (own && message.type === 'host') own.facts = message;
    if (own && message.type === 'missing') own.loss = 'missing';
    if (own && message.type === 'closed') own.loss = message.reason;
  });
  const ask = (group: readonly Keeper[], patience: AbortSignal): Promise<void> => {
    for (const keeper of group) answers.set(keeper, { files: [] });
    group[0]?.channel.send(questions.join('\n'));
    return keepers.waitFor(group, ({ type }) => type === 'host', [interrupted, patience]);
  };
  const queue = remote.values();
  const connectInTurn = async (): Promise<void> => {
    for (const command of queue) {
      const patience = AbortSignal.timeout(Math.ceil(connectSeconds(job) * 1000));
      await ask(keepers.startRemote(command), patience);
      if (patience.aborted || interrupted.aborted) return;
    }
  };
  await Promise.all([
    ask([keepers.local], interrupted),
    ...remote.slice(0, CONNECTIONS_AT_ONCE).map(connectInTurn),
  ]).finally(stopListening);
  interrupted.throwIfAborted();

  const local = answers.get(keepers.local);
  if (!local?.facts)
    throw new Refusal(
      `cannot start the job: ${local?.loss}. If the file system forbids programs, set HPCR_CACHE_DIR.`,
    );
  checkHosts(job, needs, answers);
  return new Map([...answers].flatMap(([{ host }, { facts }]) => (facts ? [[host, facts]] : [])));
}

export async function surveyThisHost(job: Job): Promise<Survey> {
  const keepers = new Keepers(job, { input: 'ignore', output: 'inherit' });
  try {
    return await surveyHosts(job, keepers, [], []);
  } finally {
    await keepers.finish(false);
  }
}
