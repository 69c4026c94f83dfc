export interface Outcome {
  kind: 'success' | 'failure' | 'refusal' | 'timeout' | 'interruption';
  /** As `hpcrun run` exits. */
  status: number;
  message: string | undefined;
  remedy?: string;
  /** Further lines, which are not part of the stored cause. */
  details?: string[];
}

export const TIMEOUT_STATUS = 124;
export const REFUSAL_STATUS = 125;

export function failure(status: number, message: string, remedy?: string): Outcome {
  return { kind: 'failure', status, message, remedy };
}

export function refusal(message: string, remedy?: string): Outcome {
  return { kind: 'refusal', status: REFUSAL_STATUS, message, remedy };
}

/** The cause and what to do about it, as one message. */
export function explainOutcome({ message, remedy, details = [] }: Outcome): string | undefined {
  return message && [remedy ? `${message}. ${remedy}` : message, ...details].join('\n  ');
}
