// Shares out a screen's lines among parts that can be shown at more or less length.

export const SCREEN_LINES = 24;
export const MOST_LINES = 40;

export interface Part {
  /** With so many of its items. */
  lines(items: number): string[];
  /** For a part whose lines are costly to make. */
  height?(items: number): number;
  least: number;
}

/** A part gets up to `items`, as long as the whole stays within `lines`. */
export type Wish = [part: Part, items: number, lines: number];

export function fixed(lines: string[]): Part {
  return { lines: () => lines, least: 0 };
}

/** Earlier wishes come first. */
export function fitToScreen(parts: readonly Part[], wishes: readonly Wish[]): string[] {
  const heightOf = (part: Part, items: number): number =>
    part.height?.(items) ?? part.lines(items).length;
  const granted = new Map(parts.map((part) => [part, part.least]));
  let height = parts.reduce((soFar, part) => soFar + heightOf(part, part.least), 0);
  for (const [part, most, limit] of wishes) {
    for (let items = granted.get(part) ?? most; items < most; items++) {
      const growth = heightOf(part, items + 1) - heightOf(part, items);
      if (growth > 0 && height + growth > limit) break;
      height += growth;
      granted.set(part, items + 1);
    }
  }
  return parts.flatMap((part) => part.lines(granted.get(part) ?? 0));
}
