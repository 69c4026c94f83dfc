// The launch as a line for a shell. It runs without keepers, so nothing is counted or stored.
import { join } from 'shlex';
import { composeLaunch, makeChoices } from './command-line.ts';
import type { Job } from './job.ts';
import { surveyThisHost } from './survey.ts';

/** Asks no other host. */
export async function shellLineFor(job: Job): Promise<string> {
  const choices = await makeChoices(job);
  const { set, unset, command } = composeLaunch(job, choices, await surveyThisHost(job), '');
  const timeLimit = job.timeoutSeconds && [
    'timeout',
    '--foreground',
    '--kill-after=5',
    String(job.timeoutSeconds),
  ];
  return join([
    ...(timeLimit || []),
    'env',
    ...unset.flatMap((name) => ['-u', name]),
    ...Object.entries(set).map((pair) => pair.join('=')),
    ...command,
  ]);
}
