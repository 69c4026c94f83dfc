// hpcrun's keys for Open MPI's parameters.
export const HAN_PREFIX = 'coll_han_';

/** Undefined for a key that is not Open MPI's. */
export function parameterOf(key: string): string | undefined {
  const [, group, rest] = /^(han|mca)\.(.+)$/is.exec(key) ?? [];
  if (group === undefined || rest === undefined) return undefined;
  if (group.toLowerCase() === 'han') return HAN_PREFIX + rest.toLowerCase();
  // No parameter starts with a capital, but a few hold some, as do interfaces' names.
  return /^[A-Z]/.test(rest) ? rest.toLowerCase() : rest;
}

export function keyOf(name: string): string {
  return name.startsWith(HAN_PREFIX) && name !== HAN_PREFIX
    ? `han.${name.slice(HAN_PREFIX.length)}`
    : `mca.${name}`;
}
