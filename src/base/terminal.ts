// hpcrun's own messages. They bypass process.stderr, which would make a pipe that the job shares
// non-blocking.
import { writeSync } from 'node:fs';
import { isatty } from 'node:tty';
import { Chalk, type ChalkInstance } from 'chalk';

const STDERR = 2;
const CLEAR_LINE = '\r\u001b[K';
const QUIET_MS_IN_LOGS = 2000;

function isFancy(fd: number): boolean {
  return isatty(fd) && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
}

export function paintFor(fd: number): ChalkInstance {
  return new Chalk({ level: isFancy(fd) ? 1 : 0 });
}

/** Users' text must not move the cursor, recolour the screen, or reorder a line. */
export function printable(text: string): string {
  if (/^[ -~µ]*$/.test(text)) return text;
  return text.replace(/[\p{Cc}\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/gu, (control) => {
    const code = control.charCodeAt(0).toString(16);
    return code.length > 2 ? `\\u${code.padStart(4, '0')}` : `\\x${code.padStart(2, '0')}`;
  });
}

let progressIsShowing = false;
let lastLoggedProgress = -Infinity;

export function writeStderr(text: string): void {
  try {
    writeSync(STDERR, (progressIsShowing ? CLEAR_LINE : '') + text);
  } catch {
    // With stderr closed there is nobody to tell.
  }
  progressIsShowing = false;
}

function say(prefix: string, message: string): void {
  writeStderr(`${prefix} ${message.split('\n').map(printable).join('\n')}\n`);
}

let noticed: Set<string> | undefined;

/** For commands that launch one job many times. */
export function sayEachNoticeOnce(): void {
  noticed ??= new Set();
}

export function notice(message: string): void {
  if (noticed?.has(message)) return;
  noticed?.add(message);
  say(paintFor(STDERR).dim('hpcrun:'), message);
}

export function complain(message: string): void {
  say(paintFor(STDERR).red('hpcrun:'), message);
}

/** One line that rewrites itself on a terminal; in a log, a line now and then. */
export function showProgress(text: string): void {
  if (isFancy(STDERR)) {
    writeStderr(`${paintFor(STDERR).dim('hpcrun:')} ${printable(text)}`);
    progressIsShowing = true;
  } else if (performance.now() - lastLoggedProgress > QUIET_MS_IN_LOGS) {
    lastLoggedProgress = performance.now();
    say(paintFor(STDERR).dim('hpcrun:'), text);
  }
}

export function endProgress(): void {
  writeStderr('');
  lastLoggedProgress = -Infinity;
}
