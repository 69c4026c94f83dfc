import { entriesOf, isListed, noteSkipped, type Summary } from './listing.ts';
import { storedFiles } from './store.ts';

export interface HistoryQuery {
  most: number;
  label?: string | undefined;
  kind?: string | undefined;
  onlyFailed?: boolean | undefined;
}

export interface History {
  runs: Summary[];
  /** The limit left out runs that fit. */
  more: boolean;
  skipped: { id: string; path: string; problem: string }[];
}

export function wentWrong({ exit_code, partial, wrong_results }: Summary): boolean {
  return partial || wrong_results || (exit_code ?? 0) !== 0;
}

/** `*` stands for any text. */
function fitsPattern(text: string, pattern: string): boolean {
  const [first = '', ...others] = pattern.split('*');
  const last = others.pop();
  if (last === undefined) return text === first;
  let from = first.length;
  for (const part of others) {
    const at = text.indexOf(part, from);
    if (at < 0) return false;
    from = at + part.length;
  }
  return text.startsWith(first) && text.slice(from).endsWith(last);
}

function fits(run: Summary, { label, kind, onlyFailed }: HistoryQuery): boolean {
  if (label !== undefined && (run.label === null || !fitsPattern(run.label, label))) return false;
  return (kind === undefined || run.kind === kind) && (!onlyFailed || wentWrong(run));
}

/** Reads no further back than the limit needs, and names the damaged records on the way. */
export function readHistory(query: HistoryQuery): History {
  const history: History = { runs: [], more: false, skipped: [] };
  for (const entry of entriesOf(storedFiles())) {
    if (!isListed(entry)) {
      const { id, path, problem } = entry;
      noteSkipped(problem);
      history.skipped.push({ id, path, problem });
    } else if (fits(entry.summary, query)) {
      if (history.runs.length >= query.most) return { ...history, more: true };
      history.runs.push(entry.summary);
    }
  }
  return history;
}
