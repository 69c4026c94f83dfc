// A job's `run`: a program and its arguments, which no shell sees.
import { basename } from 'node:path';
import { split } from 'shlex';
import type { TomlValue } from 'smol-toml';
import { Refusal } from '../../base/errors.ts';
import { attempt } from '../../base/files.ts';
import { shortened } from '../../base/units.ts';
import type { ProgramSpec } from './spec.ts';

const EXAMPLE = 'run = ["./solver", "--steps", "100"]';
const LAUNCHER = /^((mpirun|mpiexec)(\.(openmpi|mpich|hydra))?|srun|hpcrun)$/;

/** Between double quotes a shell still expands `$` and backticks. */
const QUOTED = /\\.|'[^']*'|"(?:\\.|[^"\\])*"/gs;
const SHELL_SYNTAX = /[|&;<>()$`*?[\n]|(?<=^|\s)[~#]|\{(?=[^\s{}]*(?:,|\.\.))|^\w+=/;

function spelt(words: readonly string[]): string {
  return `run = [${words.map((word) => JSON.stringify(word)).join(', ')}]`;
}

function splitText(text: string): string[] {
  const words = attempt(() => split(text));
  if (!words) throw new Refusal(`run has an unclosed quote; write it like ${EXAMPLE}`);
  const unquoted = text.replace(QUOTED, (part) =>
    part.startsWith('"') ? (/[$`]/.exec(part)?.[0] ?? '-') : '-',
  );
  const syntax = SHELL_SYNTAX.exec(unquoted)?.[0];
  if (syntax === undefined) return words;
  throw new Refusal(
    `run is not read by a shell, but has ${syntax === '\n' ? 'several lines' : `'${syntax}'`}; to give each rank a shell, write ${spelt(['bash', '-c', text])}`,
  );
}

function wordsOf(value: TomlValue): string[] {
  if (typeof value === 'string') return splitText(value.trim());
  if (!Array.isArray(value)) throw new Refusal(`run takes a list, as in ${EXAMPLE}`);
  return value.map((word) => {
    // 1.0 and 1e3 would reach the program as 1 and 1000.
    if (typeof word === 'string') return word;
    throw new Refusal(`put each word of run in quotes, numbers too, as in ${EXAMPLE}`);
  });
}

export function readCommand(value: TomlValue): ProgramSpec['run'] {
  const [program, ...args] = wordsOf(value);
  if (!program?.trim()) throw new Refusal(`run names no program; write it like ${EXAMPLE}`);
  if ([program, ...args].some((word) => word.includes('\0')))
    throw new Refusal('run holds a NUL character, which no program can be given; remove it');
  if (args.length === 0 && /\s--?\w[^/]*$/.test(program))
    throw new Refusal(
      `'${shortened(program)}' would be the program's name; write ${spelt(splitText(program))}`,
    );
  if (LAUNCHER.test(basename(program)))
    throw new Refusal(
      `hpcrun starts the ranks itself; leave ${basename(program)} and its flags out of run, and give their number as ranks = N`,
    );
  return [program, ...args];
}
