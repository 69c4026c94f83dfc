// A host as users name it, in `--hosts` or in a hostfile.
import { Refusal } from '../base/errors.ts';
import { shortened } from '../base/units.ts';

export interface HostEntry {
  name: string;
  /** Missing if the user gave no number. */
  slots?: number;
  maxSlots?: number;
  user?: string;
  port?: number;
}

const MOST_SLOTS = 1_000_000;
/** No name starts with a dash or means anything to a shell: launchers hand it to ssh unquoted. */
const HOST = /^(?:(\w[\w.-]{0,63})@)?(\w[\w.-]{0,252})(?::([^:]*))?$/;

export function parseCount(what: string, text: string, least = 0, most = MOST_SLOTS): number {
  const count = /^\d+$/.test(text) ? Number(text) : -1;
  if (count >= least && count <= most) return count;
  throw new Refusal(`${what} takes a number from ${least} to ${most}, not '${shortened(text)}'`);
}

function explainBadHost(text: string): string {
  if (/^\+[ne]/i.test(text)) return 'relative hosts are not supported, so name the host';
  if (text.split(':').length > 2) return 'write HOST:SLOTS, and give an IPv6 host by its name';
  if (text.includes(',')) return 'write one host on each line';
  return 'write HOST, HOST:SLOTS or USER@HOST, with letters, digits, dots and dashes';
}

/** `[user@]host[:slots]` */
export function parseHost(text: string): HostEntry {
  const [, user, name, slots] = HOST.exec(text) ?? [];
  if (!name) throw new Refusal(`'${shortened(text)}' is not a host: ${explainBadHost(text)}`);
  return { name, user, slots: slots === undefined ? undefined : parseCount(`${name}:`, slots) };
}

/** A mention without a number is one slot, as in the node files of PBS. */
export function slotsOf(entry: HostEntry): number {
  return entry.slots ?? entry.maxSlots ?? 1;
}

/** Hosts in the order of their first mention, with the slots of repeats added up. */
export class HostList {
  readonly #byName = new Map<string, HostEntry>();
  readonly #excluded = new Set<string>();
  #latest = '';

  /** False if the host was named before, with others in between. */
  add(entry: HostEntry): boolean {
    const key = entry.name.toLowerCase();
    const earlier = this.#byName.get(key);
    const isInOrder = !earlier || key === this.#latest;
    this.#latest = key;
    this.#byName.set(key, earlier ? merged(earlier, entry) : entry);
    return isInOrder;
  }

  exclude(name: string): void {
    this.#excluded.add(name.toLowerCase());
  }

  entries(): HostEntry[] {
    for (const key of this.#excluded) this.#byName.delete(key);
    return [...this.#byName.values()].filter((entry) => slotsOf(entry) > 0);
  }
}

function merged(earlier: HostEntry, later: HostEntry): HostEntry {
  const isCapped = earlier.maxSlots !== undefined || later.maxSlots !== undefined;
  const capOf = (entry: HostEntry): number => entry.maxSlots ?? slotsOf(entry);
  return {
    name: earlier.name,
    slots: slotsOf(earlier) + slotsOf(later),
    maxSlots: isCapped ? capOf(earlier) + capOf(later) : undefined,
    user: earlier.user ?? later.user,
    port: earlier.port ?? later.port,
  };
}
