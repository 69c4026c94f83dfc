// What else changed between two records, and may explain their times.
import { join } from 'shlex';
import { counted, formatBytes, listed } from '../../base/units.ts';
import type { LaunchRecord, StoredRecord } from '../../records/schema.ts';
import { findSetting } from '../../settings/registry.ts';
import { describeMpi } from '../../toolchain/mpi-probe.ts';
import { describeCommit } from '../commit.ts';
import { describeTool } from '../imported.ts';
import type { Difference } from './comparison.ts';
import { timingsOf } from './series.ts';

type Facts = Record<string, string | null | undefined>;

function listOf(values: readonly (string | null)[]): string | null {
  return [...new Set(values)].filter((value) => value !== null).join('; ') || null;
}

function launchFacts(record: LaunchRecord): Facts {
  const { machine, mpi, hosts, han } = record;
  return {
    command: record.kind === 'run' ? join(record.command) : undefined,
    machine: machine.host,
    CPU: `${machine.cpu}, ${counted(machine.cores, 'core')}, ${machine.arch}`,
    memory: formatBytes(machine.memory_bytes),
    kernel: machine.kernel,
    MPI: describeMpi(mpi),
    'MPI library': mpi.library,
    launcher: record.launcher,
    hosts: hosts?.map(({ name, ranks }) => `${name}:${ranks}`).join(','),
    library: record.plain ? 'none (plain)' : `hpcrun ${record.hpcrun}`,
    kernels: record.simd,
    HAN: han && (han.ran ? 'ran' : 'did not run'),
    rules: record.rules?.lines.join('; ') ?? 'none',
  };
}

function factsOf(record: StoredRecord, other: StoredRecord): Facts {
  const commit = describeCommit(record.git);
  if (record.kind === 'run') return { ranks: String(record.ranks), commit, ...launchFacts(record) };
  const timings = timingsOf(record);
  const shared = new Set(other.kind === 'run' ? [] : other.results.map(({ name }) => name));
  return {
    tool: record.kind === 'bench' ? 'hpcrun bench' : describeTool(record),
    ranks:
      listed([...new Set(timings.flatMap(({ ranks }) => ranks?.toString() ?? []))]) ||
      record.ranks?.toString(),
    variant: listOf(timings.filter(({ name }) => shared.has(name)).map(({ variant }) => variant)),
    commit,
    ...(record.kind === 'bench' ? launchFacts(record) : {}),
  };
}

/** A record lacks the keys that came after it, and the parameters that nobody set. */
function settingDifferences(a: LaunchRecord, b: LaunchRecord): Difference[] {
  const [before, after] = [a, b].map(({ settings }) => new Map(Object.entries(settings)));
  return Object.keys({ ...a.settings, ...b.settings }).map((name) => {
    const [inA, inB] = [before, after].map(
      (settings) => settings?.get(name) ?? findSetting(name)?.default,
    );
    return { name, a: String(inA ?? '') || 'not set', b: String(inB ?? '') || 'not set' };
  });
}

/** An imported file says nothing of its machine, so of such facts only the chief ones are listed. */
const WORTH_ONE_SIDE = new Set(['ranks', 'variant', 'machine', 'MPI', 'commit']);

export function differencesOf(a: StoredRecord, b: StoredRecord): Difference[] {
  const [before, after] = [factsOf(a, b), factsOf(b, a)];
  const facts = Object.keys({ ...before, ...after })
    .map((name) => ({ name, a: before[name] ?? null, b: after[name] ?? null }))
    .filter((fact) => (fact.a !== null && fact.b !== null) || WORTH_ONE_SIDE.has(fact.name));
  const settings = a.kind === 'import' || b.kind === 'import' ? [] : settingDifferences(a, b);
  return facts.concat(settings).filter((difference) => difference.a !== difference.b);
}
