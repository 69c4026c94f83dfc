// HTML in which every string is text unless it came from a template.
import { printable } from '../../base/terminal.ts';

/** A command line can be megabytes long. */
const LONGEST_TEXT = 2000;

export class Markup {
  constructor(readonly source: string) {}
}

export type Content = Markup | string | number | false | null | undefined | readonly Content[];

export function visibleText(text: string, longest = LONGEST_TEXT): string {
  return printable(text.length > longest ? `${text.slice(0, longest)}…` : text);
}

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (content === false || content === null || content === undefined) return '';
  if (typeof content === 'object') return content.map(sourceOf).join('');
  return visibleText(String(content)).replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

export function html(parts: TemplateStringsArray, ...contents: Content[]): Markup {
  return new Markup(parts.map((part, at) => part + sourceOf(contents[at])).join(''));
}
