import { isIPv4 } from 'node:net';
import { hostname, networkInterfaces } from 'node:os';
import { attempt } from '../base/files.ts';

function shortName(name: string): string {
  const dot = name.indexOf('.');
  return (dot < 0 ? name : name.slice(0, dot)).toLowerCase();
}

function addresses(): string[] {
  return Object.values(attempt(networkInterfaces) ?? {}).flatMap((own = []) =>
    own.map(({ address }) => address),
  );
}

let ownName: string | undefined;
let ownAddresses: Set<string> | undefined;

export function isLoopback(name: string): boolean {
  return /^(127\.0\.0\.1$|localhost(\.|$))/i.test(name);
}

/** Asks no name server. Under a name that this misses, the host is reached like any other. */
export function isLocalHost(name: string): boolean {
  if (isLoopback(name)) return true;
  if (isIPv4(name)) return (ownAddresses ??= new Set(addresses())).has(name);
  ownName ??= hostname().toLowerCase();
  const areBothFull = name.includes('.') && ownName.includes('.');
  return areBothFull ? name.toLowerCase() === ownName : shortName(name) === shortName(ownName);
}
