import { type Content, html, type Markup } from './markup.ts';
import { isAmount, showCount, showShare } from './numbers.ts';

export interface Column<Row> {
  title: string;
  cell(row: Row): Content;
  /** Numbers are the rule. A name stays on its line, and prose wraps. */
  kind?: 'name' | 'prose';
}

export function note(...sentences: (string | false | undefined)[]): Content {
  const said = sentences.filter(Boolean).map((sentence) => html`${sentence} `);
  return said.length > 0 && html`<p class="note">${said}</p>`;
}

export function alert(heading: string, text: string): Content {
  return html`<p class="alert"><b>${heading}</b> ${text}</p>`;
}

/** It scrolls sideways by itself where the screen is narrow. */
export function table<Row>(
  columns: readonly Column<Row>[],
  rows: readonly Row[],
  mostRows = Infinity,
): Markup {
  const classes = columns.map(({ kind }) => kind && html` class="${kind}"`);
  const head = columns.map(({ title }, at) => html`<th scope="col"${classes[at]}>${title}</th>`);
  const body = rows.slice(0, mostRows).map((row) => {
    const cells = columns.map((column, at) => html`<td${classes[at]}>${column.cell(row)}</td>`);
    return html`<tr>${cells}</tr>\n`;
  });
  return html`<div class="scroll"><table><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table></div>
${note(rows.length > mostRows && `The first ${showCount(mostRows)} of ${showCount(rows.length)} rows.`)}`;
}

export function folded(summary: string, content: Content): Markup {
  return html`<details><summary>${summary}</summary>${content}</details>\n`;
}

/** `fraction` of the room that it is given. */
export function bar(fraction: number, colour: string): Markup {
  const width = isAmount(fraction) ? Math.min(100, 100 * fraction).toFixed(1) : 0;
  return html`<svg class="bar" aria-hidden="true"><rect width="${width}%" height="100%" fill="${colour}"/></svg>`;
}

export function shareBar(share: number | null, colour: string): Markup {
  return html`${showShare(share)}${isAmount(share) && bar(share, colour)}`;
}
