// The job's stdin, stdout and stderr, where the keepers carry them in place of the launcher.
import { Writable } from 'node:stream';
import { isatty } from 'node:tty';
import { readText } from '../base/files.ts';
import type { Dialect } from './dialects/dialect.ts';
import { isAllLocal, type Job } from './job.ts';
import type { Keeper, Keepers, LocalStreams } from './keepers.ts';

/** What native/rank/tunnel.c takes at once. */
const INPUT_BYTES = 65_536;
const CHECK_FOREGROUND_EVERY_MS = 300;

/** Reading a terminal from the background would stop hpcrun. */
function mayReadInput(): boolean {
  if (!isatty(0)) return true;
  const stat = readText('/proc/self/stat');
  const [, , group, , , foregroundGroup] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return group === foregroundGroup;
}

/** The job has a session of its own, and cannot share a terminal's input from there. */
export function inputMode(): LocalStreams['input'] {
  if (!isatty(0)) return 'inherit';
  return mayReadInput() ? 'pipe' : 'ignore';
}

function tunnelTo(keeper: Keeper, keepers: Keepers): Writable {
  const sendInPieces = async (chunk: Buffer): Promise<void> => {
    for (let start = 0; start < chunk.length; start += INPUT_BYTES) {
      keeper.channel.send(`data ${chunk.toString('hex', start, start + INPUT_BYTES)}`);
      await keepers.waitFor([keeper], ({ type }) => type === 'more', []);
    }
  };
  return new Writable({
    write: (chunk: Buffer, _, done) => void sendInPieces(chunk).then(() => done()),
    final(done) {
      keeper.channel.send('data');
      done();
    },
  });
}

export class Streams {
  readonly #keepers: Keepers;
  readonly #input: LocalStreams['input'];
  #sink: Writable | undefined;
  #isFlowing = false;
  #watch: NodeJS.Timeout | undefined;

  /** Gives the keepers their orders, which must come before the launch. */
  constructor(job: Job, dialect: Dialect, keepers: Keepers, input: LocalStreams['input']) {
    this.#keepers = keepers;
    this.#input = input;
    // The keepers of one Slurm step share a line, on which they cannot be told apart.
    const hasOwnLines = !job.layout.allocation || isAllLocal(job.layout);
    if (dialect.hoardsOutput) keepers.local.channel.send('output');
    if (dialect.hoardsOutput && hasOwnLines && keepers.inlets.length > 0) this.#carryRemoteOutput();
    if (hasOwnLines && !dialect.isSlurm) this.#carryInput();
    else this.#feed(keepers.local);
  }

  #carryRemoteOutput(): void {
    const { all, local, inlets } = this.#keepers;
    for (const keeper of all) keeper.channel.send(keeper === local ? 'inlets' : 'output');
    this.#keepers.listen(({ channel }, message) => {
      if (message.type !== 'output') return;
      const bytes = Buffer.from(message.base64, 'base64');
      inlets[message.fd - 1]?.write(bytes, () => channel.send(`credit ${bytes.length}`));
    });
  }

  #carryInput(): void {
    this.#keepers.tellAll('input');
    const stopListening = this.#keepers.listen((keeper, message) => {
      if (message.type !== 'rank' || message.rank !== 0) return;
      stopListening();
      this.#feed(keeper);
    });
  }

  /** The local keeper has our stdin already, unless that is a terminal. */
  #feed(keeper: Keeper): void {
    const sink =
      keeper === this.#keepers.local
        ? keeper.channel.process.stdin
        : tunnelTo(keeper, this.#keepers);
    if (this.#input === 'ignore') sink?.end();
    if (!sink || this.#input === 'ignore') return;
    this.#sink = sink.on('error', () => {});
    process.stdin.on('error', () => sink.end());
    this.followForeground();
    if (isatty(0))
      this.#watch = setInterval(() => this.followForeground(), CHECK_FOREGROUND_EVERY_MS);
  }

  /** A shell sends no signal when it brings a running job to the foreground. */
  followForeground(): void {
    if (!this.#sink || this.#isFlowing === mayReadInput()) return;
    this.#isFlowing = !this.#isFlowing;
    if (this.#isFlowing) process.stdin.pipe(this.#sink);
    else process.stdin.unpipe(this.#sink).pause();
  }

  close(): void {
    clearInterval(this.#watch);
    if (this.#sink) process.stdin.destroy();
  }
}
