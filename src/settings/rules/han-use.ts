// What HAN does with the rules that it has read.
import type { Cursor, Value } from './cursor.ts';
import { hanAlgorithms, LEVELS } from './names.ts';
import { checkOrder } from './order.ts';
import type { Release } from './release.ts';

export interface HanRule {
  size: Value;
  /** Empty if unknown. */
  component: string;
}

export interface HanBlock {
  size: Value;
  rules: HanRule[];
}

export interface HanLevel {
  id: Value;
  blocks: HanBlock[];
}

interface HanCollective {
  /** Empty if unknown. */
  name: string;
  line: number;
  levels: HanLevel[];
}

const INTRA_NODE = 0;
const GLOBAL = 2;
const STEPS_WITHIN_NODE: Record<string, string> = {
  allgather: 'gather and bcast',
  allreduce: 'reduce and bcast',
};

/** Why HAN finds nothing to call in a component, if so. */
function whyUnfit(component: string, collective: string, level: number): string | undefined {
  switch (component) {
    case 'self':
      return 'self runs only on one rank';
    case 'libnbc':
      return 'libnbc has only non-blocking collectives';
    case 'han':
      return level === GLOBAL ? undefined : 'han runs only at the global level';
    case 'adapt':
      return ['bcast', 'reduce'].includes(collective) ? undefined : `adapt has no ${collective}`;
    case 'sm':
      if (level !== INTRA_NODE) return 'sm runs only within a node';
      return ['allreduce', 'barrier', 'bcast', 'reduce'].includes(collective)
        ? undefined
        : `sm has no ${collective}`;
    default:
      return undefined;
  }
}

function checkRule(cursor: Cursor, collective: string, level: number, rule: HanRule): void {
  const { release } = cursor.source;
  const { size, component } = rule;
  const unfit = whyUnfit(component, collective, level);
  // 4.1 calls HAN's own allreduce with the other component's module.
  const crashes = collective === 'allreduce' && !release.atLeast('5');
  if (crashes && (component === 'tuned' || component === 'basic')) {
    const message = `${component} at the global level crashes ${release.name} in MPI_Allreduce`;
    cursor.report('error', size.line, `${message}; write 'han', or use Open MPI 5.0 or later`);
  } else if (collective === 'barrier' && size.value > 1) {
    const message = `${release.name} looks barrier up with message size 0, and never uses this rule`;
    cursor.report('warning', size.line, `${message}; keep only the rule for size 0`);
  } else if (unfit !== undefined) {
    const message = `${unfit}, so ${release.name} falls back to another component`;
    cursor.report(
      'warning',
      size.line,
      `${message}; write '${level === GLOBAL ? 'han' : 'tuned'}'`,
    );
  } else if (component === 'sm' || component === 'adapt') {
    const message = `${component} is off by default, and ${release.name} then falls back to another component`;
    cursor.report('warning', size.line, `${message}; set mca.coll_${component}_priority above 0`);
  }
}

function searchesBackwards({ line }: Value): string {
  return `never uses the one on line ${line}`;
}

/** Why HAN never looks a collective up at a level, with the remedy, if so. */
function whyLevelUnused(release: Release, collective: string, level: number): string | undefined {
  if (level === GLOBAL) return undefined;
  if (!release.atLeast('5')) return 'keep to level 2, or use Open MPI 5.0 or later';
  const steps = level === INTRA_NODE ? STEPS_WITHIN_NODE[collective] : undefined;
  return steps && `within a node ${collective} runs as ${steps}, so give rules for those`;
}

export function checkHanUse(cursor: Cursor, { name, line, levels }: HanCollective): void {
  const { release } = cursor.source;
  for (const { blocks } of levels) checkOrder(cursor, blocks, searchesBackwards);
  if (name === '' || levels.length === 0) return;
  const hasBarrier = release.atLeast('4.1.1');
  if (hanAlgorithms(release, name).length === 0 || (name === 'barrier' && !hasBarrier)) {
    const message = `HAN has no ${name} in ${release.name}, which never uses these rules`;
    cursor.report('warning', line, `${message}; move them to a tuned rules file`);
    return;
  }
  for (const { id, blocks } of levels) {
    if (LEVELS[id.value] === undefined) continue;
    const rules = blocks.flatMap((block) => block.rules);
    const remedy = whyLevelUnused(release, name, id.value);
    if (remedy === undefined) {
      for (const rule of rules) checkRule(cursor, name, id.value, rule);
    } else if (rules.length > 0) {
      const message = `${release.name} never uses ${name} rules at level ${id.value} (${LEVELS[id.value]})`;
      cursor.report('warning', id.line, `${message}; ${remedy}`);
    }
  }
}
