import { isIPv4 } from 'node:net';
import { hostname, networkInterfaces } from 'node:os';
import { attempt } from '../base/files.ts';

function shortName(name: string): string {
  return name.toLowerCase().split('.', 1)[0] ?? '';
}

function addresses(): string[] {
  return Object.values(attempt(networkInterfaces) ?? {}).flatMap((own = []) =>
    own.map(({ address }) => address),
  );
}

let ownName: string | undefined;
let ownAddresses: Set<string> | undefined;

export function isLoopback(name: string): boolean {
  return name === '127.0.0.1' || shortName(name) === 'localhost';
}

/** Asks no name server. Under a name that this misses, the host is reached like any other. */
export function isLocalHost(name: string): boolean {
  if (isLoopback(name)) return true;
  if (isIPv4(name)) return (ownAddresses ??= new Set(addresses())).has(name);
  ownName ??= hostname().toLowerCase();
  const areBothFull = name.includes('.') && ownName.includes('.');
  return areBothFull ? name.toLowerCase() === ownName : shortName(name) === shortName(ownName);
}
