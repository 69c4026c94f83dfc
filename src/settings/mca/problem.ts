import { shortened } from '../../base/units.ts';
import type { Finding } from '../findings.ts';

export type Problem = Omit<Finding, 'line'>;

export function error(message: string): Problem {
  return { severity: 'error', message };
}

export function warning(message: string): Problem {
  return { severity: 'warning', message };
}

export function isError({ severity }: Problem): boolean {
  return severity === 'error';
}

export function quote(text: string): string {
  return `'${shortened(text)}'`;
}
