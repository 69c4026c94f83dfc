import type { Finding } from '../findings.ts';

export type Problem = Omit<Finding, 'line'>;

const LONGEST_SHOWN = 80;

export function error(message: string): Problem {
  return { severity: 'error', message };
}

export function warning(message: string): Problem {
  return { severity: 'warning', message };
}

export function isError({ severity }: Problem): boolean {
  return severity === 'error';
}

export function shorten(text: string): string {
  return text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN)}...` : text;
}

export function quote(text: string): string {
  return `'${shorten(text)}'`;
}
