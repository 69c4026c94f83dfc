// What can be told before a launch.
import { Refusal } from '../base/errors.ts';
import { notice } from '../base/terminal.ts';
import { counted } from '../base/units.ts';
import { IS_ROOT } from '../base/user.ts';
import { isOversubscribed, type Job } from './job.ts';

const MOST_RANKS_PER_CORE = 16;

function checkCores(job: Job): void {
  if (!isOversubscribed(job) || job.oversubscribe) return;
  const fact = `${job.ranks} ranks on ${counted(job.cpu.cores, 'core')}`;
  if (job.ranks > job.cpu.threads * MOST_RANKS_PER_CORE)
    throw new Refusal(`${fact} looks like a mistake; lower -n, or pass --oversubscribe`);
  notice(`${fact}: they take turns, so times will be high (--oversubscribe silences this)`);
}

export function preflight(job: Job): void {
  checkCores(job);
  if (IS_ROOT) notice('running as root');
}
