// A rules file as the words that its author wrote.
export interface Field {
  text: string;
  line: number;
  /** Offsets in the file's text. */
  start: number;
  end: number;
}

/** Open MPI steps over these between two numbers. */
const SEPARATORS = String.raw`\t-\r ,;:|="'()\u00a0\ufeff`;
const END = String.raw`(?![^\t-\r #])`;

const PIECES = [
  String.raw`\r\n?|\n`,
  String.raw`#[^\r\n]*`,
  // Kept whole so that each is one mistake: a C comment, `64 KB`, `65,536`.
  String.raw`/[/*][^#\r\n]*`,
  String.raw`\d+ [KkMmGg](?:i?[Bb])?(?![^\t-\r #,])`,
  String.raw`(?<![^\t-\r ])[1-9]\d{0,2}(?:,\d{3}){1,6}${END}`,
  String.raw`[[\]]`,
  String.raw`\d+(?=(?:self|basic|libnbc|tuned|sm|adapt|han)${END})`,
  String.raw`[^${SEPARATORS}#[\]]+`,
].join('|');

export function splitFields(text: string): Field[] {
  const fields: Field[] = [];
  let line = 1;
  for (const { 0: piece, index: start } of text.matchAll(new RegExp(PIECES, 'g'))) {
    if (piece[0] === '\n' || piece[0] === '\r') line++;
    else if (piece[0] !== '#') fields.push({ text: piece, line, start, end: start + piece.length });
  }
  return fields;
}

export function groupByLine(fields: readonly Field[]): Field[][] {
  const lines: Field[][] = [];
  for (const field of fields) {
    const last = lines.at(-1);
    if (last?.[0]?.line === field.line) last.push(field);
    else lines.push([field]);
  }
  return lines;
}

export function hasDigit({ text }: Field): boolean {
  return /\d/.test(text);
}

export function isForeignComment({ text }: Field): boolean {
  return /^\/[/*]/.test(text);
}

/** Meant as a number, however badly. */
export function isNumeric({ text }: Field): boolean {
  return /^[-+]?\.?\d/.test(text);
}
