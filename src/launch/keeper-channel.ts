// The line to one process that carries keepers' messages; native/rank/channel.h is the other end.
// It uses child_process itself: loading execa would take a fifth of what hpcrun adds to a launch.
import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';
import { messageOf } from '../base/errors.ts';
import { attempt } from '../base/files.ts';
import type { KeeperMessage } from './keeper-messages.ts';

const FRAME = /hpcr (\S+) ([+.])(.*)$/;
const KEPT_COMPLAINT = 2000;
/** ssh's connection master can hold the pipes open long after ssh has gone. */
const DRAIN_MS = 500;
const EXIT_PATIENCE_MS = 2000;

export type Listener = (node: string | undefined, message: KeeperMessage) => void;

/** Joins the pieces of each node's messages, which come as Latin-1 since a cut may split a character. */
export function createFrameReader(listener: Listener): (line: string) => void {
  const begun = new Map<string, string>();
  return (line) => {
    const [, node, mark, piece = ''] = FRAME.exec(line) ?? [];
    if (node === undefined) return;
    const text = (begun.get(node) ?? '') + piece;
    begun.set(node, mark === '+' ? text : '');
    if (mark === '+') return;
    const message = attempt(
      (): KeeperMessage => JSON.parse(Buffer.from(text, 'latin1').toString()),
    );
    if (message?.type) listener(node, message);
  };
}

export class KeeperChannel {
  readonly process: ChildProcess;
  readonly #orders: Writable;
  readonly #closed: Promise<void>;
  #complaint = '';

  /** The listener gets `closed` once, with no node, since that concerns all of them. */
  constructor(child: ChildProcess, orders: Writable, messages: Readable, listener: Listener) {
    this.process = child;
    this.#orders = orders.on('error', () => {});
    messages.setEncoding('latin1');
    createInterface({ input: messages })
      .on('line', createFrameReader(listener))
      .on('error', () => {});
    child.stderr?.on('data', (chunk: Buffer) => {
      this.#complaint = (this.#complaint + chunk.toString()).slice(-KEPT_COMPLAINT);
    });
    this.#closed = new Promise<string>((closed) => {
      child.on('error', (error) => closed(messageOf(error)));
      child.on('close', () => closed(this.#explainExit()));
      child.on('exit', () => setTimeout(() => closed(this.#explainExit()), DRAIN_MS).unref());
    }).then((reason) => listener(undefined, { type: 'closed', reason }));
  }

  /** The last thing that the process said on stderr. */
  get complaint(): string {
    return this.#complaint.trim().split('\n').at(-1)?.trim() ?? '';
  }

  #explainExit(): string {
    const { spawnfile, signalCode, exitCode } = this.process;
    const ending = `${spawnfile} ended with ${signalCode ?? `status ${exitCode}`}`;
    return this.complaint ? `${this.complaint} (${ending})` : ending;
  }

  send(order: string): void {
    this.#orders.write(`${order}\n`);
  }

  /** The process leads a group of its own, so this reaches what a wrapper script started too. */
  #signal(signal: NodeJS.Signals): void {
    const { pid, exitCode, signalCode } = this.process;
    if (pid && exitCode === null && signalCode === null) attempt(() => process.kill(-pid, signal));
  }

  async awaitClose(signal: AbortSignal): Promise<void> {
    if (!signal.aborted) await Promise.race([this.#closed, once(signal, 'abort')]);
  }

  /** Waits for the process to end, and sees to it that it does. */
  async close(isStuck: boolean): Promise<void> {
    this.#orders.end();
    const timers = [
      setTimeout(() => this.#signal('SIGTERM'), isStuck ? 0 : EXIT_PATIENCE_MS),
      setTimeout(() => this.#signal('SIGKILL'), (isStuck ? 1 : 2) * EXIT_PATIENCE_MS),
    ];
    await this.#closed;
    for (const timer of timers) clearTimeout(timer);
    for (const stream of this.process.stdio) stream?.destroy();
  }
}
