// Whether HAN, Open MPI's hierarchical collectives, will run when someone asks for it.
import { type Catalogue, lookUp } from './catalogue.ts';
import { isActive, type Values, valueOf } from './combinations.ts';
import { HAN_PREFIX } from './keys.ts';
import { asksFor, selects } from './selection.ts';
import { readInteger } from './values.ts';

const PRIORITY = 'coll_han_priority';

function priorityOf(catalogue: Catalogue, values: Values, component: string): number {
  return readInteger(valueOf(catalogue, values, `coll_${component}_priority`)).value;
}

function rivalOf(values: Values): string {
  return selects(values.get('coll') ?? '', 'tuned') ? 'tuned' : 'basic';
}

/** `ours` is coll.priority, where hpcrun's collectives are on. */
export function asksForHan(
  catalogue: Catalogue,
  values: Values,
  name: string,
  ours = Infinity,
): boolean {
  const text = values.get(name) ?? '';
  if (name === 'coll') return asksFor(text, 'han');
  const parameter = name.startsWith(HAN_PREFIX) ? lookUp(catalogue, name) : undefined;
  if (!parameter) return false;
  if (name !== PRIORITY) return parameter.kind !== 'bool' || isActive(catalogue, name, text);
  // Lowering the priority is how one turns HAN off.
  const rival = priorityOf(catalogue, values, rivalOf(values));
  return readInteger(text).value > Math.min(rival, ours, readInteger(parameter.default).value);
}

function placementObstacle(ranksPerHost: readonly number[]): string | undefined {
  const used = ranksPerHost.filter((ranks) => ranks > 0);
  if (used.length < 2) return 'all ranks are on one node, and it needs two nodes or more';
  return used.every((ranks) => ranks === 1)
    ? 'there is one rank on each node, and it needs a node with two or more'
    : undefined;
}

function settingsObstacle(catalogue: Catalogue, values: Values): string | undefined {
  const selection = values.get('coll') ?? '';
  if (!selects(selection, 'han')) return `coll=${selection} leaves it out`;
  const rival = rivalOf(values);
  const [own = 0, needed = 0] = ['han', rival].map((name) => priorityOf(catalogue, values, name));
  return own > needed && own >= 0
    ? undefined
    : `its priority, ${own}, is not above ${rival}'s ${needed} (set ${PRIORITY} to 100)`;
}

/** Undefined if HAN can run. */
export function whyHanIsUnused(
  catalogue: Catalogue,
  values: Values,
  ranksPerHost: readonly number[] | undefined,
): string | undefined {
  const reasons = [
    ranksPerHost && placementObstacle(ranksPerHost),
    settingsObstacle(catalogue, values),
  ].filter(Boolean);
  return reasons.length > 0 ? `HAN will not be used: ${reasons.join('; also, ')}` : undefined;
}

/** For a HAN that can run. `ours` is coll.priority, where hpcrun's collectives are on. */
export function whyHanIsOutranked(
  catalogue: Catalogue,
  values: Values,
  ours: number | undefined,
): string | undefined {
  const own = priorityOf(catalogue, values, 'han');
  return ours !== undefined && own <= ours
    ? `HAN will get only the calls that hpcrun leaves to Open MPI: its priority, ${own}, is not above coll.priority, ${ours} (raise han.priority, or lower coll.priority)`
    : undefined;
}
