import type { JobFailure } from './result.ts';

/** One job cannot be judged. The others go on. */
export class JobFailed extends Error {
  readonly kind: JobFailure['kind'];
  readonly output: string;
  side: JobFailure['side'] = 'current';

  constructor(kind: JobFailure['kind'], message: string, output = '') {
    super(message);
    this.kind = kind;
    this.output = output;
  }
}
