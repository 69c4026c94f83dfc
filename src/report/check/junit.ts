// One suite, with a test case for each row and the job as its class.
import { groupedBy } from '../../base/grouped.ts';
import { printable } from '../../base/terminal.ts';
import type { CheckResult, CheckRow, JobFailure } from '../../measure/check/result.ts';
import { figureColumns } from './columns.ts';
import { factsOf } from './facts.ts';
import { failureTitle, outputEnd } from './failures.ts';
import { boundText, changeText } from './figures.ts';

type Attributes = Record<string, string | number>;

interface Outcome {
  tag: 'failure' | 'error' | 'skipped';
  attributes: Attributes;
  text: string;
}

const SUITE = 'hpcrun check';
const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/** XML 1.0 has no way to write most controls, a lone surrogate, U+FFFE or U+FFFF. */
function escaped(line: string): string {
  return printable(line)
    .replace(/[\p{Cs}\ufffe\uffff]/gu, '\ufffd')
    .replace(/[&<>"]/g, (character) => ENTITIES[character] ?? character);
}

function opening(tag: string, attributes: Attributes): string {
  const pairs = Object.entries(attributes).map(
    ([name, value]) => ` ${name}="${escaped(String(value).replaceAll('\n', ' '))}"`,
  );
  return `<${tag}${pairs.join('')}>`;
}

function leaf(tag: string, attributes: Attributes, text: string): string {
  return `${opening(tag, attributes)}${text.split('\n').map(escaped).join('\n')}</${tag}>`;
}

function parent(tag: string, attributes: Attributes, children: readonly string[]): string[] {
  return [opening(tag, attributes), ...children.map((child) => `  ${child}`), `</${tag}>`];
}

function figuresOf(row: CheckRow, result: CheckResult): string {
  const figures = figureColumns(result).map((column) => `${column.title} ${column.cell(row)}`);
  return `${row.verdict ?? 'not compared'}: ${figures.join(', ')}`;
}

function errorOf(failures: readonly [JobFailure, ...JobFailure[]], withOutput: boolean): Outcome {
  const [{ kind, message }] = failures;
  const lines = failures.flatMap((failure) => [
    `${failureTitle(failure)}: ${failure.message}`,
    ...(withOutput ? outputEnd(failure) : []),
  ]);
  return { tag: 'error', attributes: { type: kind, message }, text: lines.join('\n') };
}

/** The text repeats the message, since some readers show only one of the two. */
function outcomeOf(row: CheckRow, result: CheckResult): Outcome | undefined {
  const { verdict, reason } = row;
  if (verdict === 'pass' || verdict === 'improvement') return undefined;
  const beyond = `a change of ${changeText(row.change)} is beyond the bound of ${boundText(row)}`;
  const message =
    verdict === 'regression' ? beyond : (reason ?? verdict ?? 'compared with nothing');
  const text = `${message}\n${figuresOf(row, result)}`;
  return verdict === 'regression' || (verdict === 'inconclusive' && result.fails_on_inconclusive)
    ? { tag: 'failure', attributes: { type: verdict, message }, text }
    : { tag: 'skipped', attributes: { message }, text };
}

/** A job's output goes with its first row only. */
function outcomesOf(result: CheckResult): (Outcome | undefined)[] {
  const failuresOfJob = groupedBy(result.failures, ({ job }) => job);
  return result.rows.map((row, at) => {
    const failures = failuresOfJob.get(row.job);
    return failures
      ? errorOf(failures, result.rows[at - 1]?.job !== row.job)
      : outcomeOf(row, result);
  });
}

export function checkJunit(result: CheckResult): string {
  const outcomes = outcomesOf(result);
  const count = (tag: Outcome['tag']): number => outcomes.filter((one) => one?.tag === tag).length;
  const cases = result.rows.flatMap((row, at) => {
    const outcome = outcomes[at];
    return parent('testcase', { classname: row.job, name: row.name }, [
      outcome
        ? leaf(outcome.tag, outcome.attributes, outcome.text)
        : leaf('system-out', {}, figuresOf(row, result)),
    ]);
  });
  const totals = {
    name: SUITE,
    tests: result.rows.length,
    failures: count('failure'),
    errors: count('error'),
    time: result.seconds.toFixed(3),
  };
  const about = [...factsOf(result).map((fact) => fact.join(': ')), ...result.notes].join('\n');
  const suite = parent(
    'testsuite',
    {
      ...totals,
      skipped: count('skipped'),
      timestamp: result.started_at,
      hostname: result.machine.host,
    },
    [...cases, leaf('system-out', {}, about)],
  );
  return `<?xml version="1.0" encoding="UTF-8"?>\n${parent('testsuites', totals, suite).join('\n')}\n`;
}
