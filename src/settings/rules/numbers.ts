// What fscanf makes of a word, against what its author meant.
import { quote } from './wording.ts';

/** `%li` takes 0x10 as hexadecimal and 010 as octal; `%zu` is always decimal. */
export type NumberFormat = 'any base' | 'decimal';

const SCANNED: Record<NumberFormat, RegExp> = {
  'any base': /[-+]?(?:0x[\da-f]+|0[0-7]*|\d+)/gi,
  decimal: /[-+]?\d+/g,
};
const MOST_SHOWN = 4;

function scan(text: string, format: NumberFormat): number[] {
  return (text.match(SCANNED[format]) ?? []).map((piece) => {
    const digits = piece.replace(/^[-+]/, '');
    const isOctal = format === 'any base' && /^0\d/.test(digits);
    return (isOctal ? Number.parseInt(digits, 8) : Number(digits)) * (piece[0] === '-' ? -1 : 1);
  });
}

/** NaN where there is no telling. */
function meaningOf(text: string): number {
  if (/^\+?0x[\da-f]+$/i.test(text)) return Number(text.replace('+', ''));
  const [, number, prefix = ' '] =
    /^([-+]?\d+(?:\.\d*)?(?:e\+?\d+)?) ?(?:([kmgt])(?:i?b)?|b|bytes?)?$/i.exec(
      text.replace(/[,_]/g, ''),
    ) ?? [];
  const value = Number(number) * 1024 ** ' kmgt'.indexOf(prefix.toLowerCase());
  return Number.isInteger(value) ? value : Number.NaN;
}

export interface ReadNumber {
  meant: number;
  /** Continues "Open MPI ...". */
  misreading?: string;
}

export function readNumber(text: string, format: NumberFormat): ReadNumber {
  if (/^(?:0|[1-9]\d*)$/.test(text)) return { meant: Number(text) };
  const meant = meaningOf(text);
  const read = scan(text, format);
  const remedy = `write ${Number.isSafeInteger(meant) ? meant : 'a whole decimal number'}`;
  const [, rest = ''] = /\d+(.*)/s.exec(text) ?? [];
  // Only HAN's message sizes are decimal, and a component's name follows them.
  if (format === 'decimal' && rest !== '') {
    const taken = `takes ${quote(rest.trim())} as the component and ignores the whole file`;
    return { meant, misreading: `reads ${quote(text)} as ${read[0]}, ${taken}; ${remedy}` };
  }
  if (read.length === 1 && read[0] === meant) return { meant };
  const reading =
    read.length > 1
      ? `${read.length} numbers (${read.slice(0, MOST_SHOWN).join(', ')}), which shifts all that follows`
      : `${/^\+?0\d+$/.test(text) ? 'octal, which is ' : ''}${read[0]}`;
  return { meant, misreading: `reads ${quote(text)} as ${reading}; ${remedy}` };
}
