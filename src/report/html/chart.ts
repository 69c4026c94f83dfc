// Charts are drawn here and not in the reader's browser, which then needs no script.
import {
  type AxisOptions,
  axisX,
  axisY,
  gridY,
  type Markish,
  plot,
  type PlotOptions,
} from '@observablehq/plot';
import { parseHTML } from 'linkedom';
import type { Axis } from './axes.ts';
import { type Content, html, Markup } from './markup.ts';
import { showTick } from './numbers.ts';

/** A chart scales with its column. At this width its text can be read on a phone and on a desk. */
const WIDTH = 400;
const GEOMETRY = ['x', 'y', 'width', 'height', 'cx', 'cy', 'x1', 'x2', 'y1', 'y2'];

export const COLOUR_COUNT = 8;
export const MUTED = 'var(--muted)';
export const DASHES = '5 3';
/** What was not counted is striped, so that it cannot pass for nothing. */
export const MISSING = 'url(#missing)';
export const MISSING_KEY: Key = { name: 'no counters', colour: MISSING, shape: 'box' };
export const PATTERNS = html`<svg class="patterns" aria-hidden="true"><pattern id="missing" width="5" height="5" patternUnits="userSpaceOnUse" patternTransform="rotate(45)"><rect width="1.5" height="5" fill="var(--bad)"/></pattern></svg>`;

export function colour(index: number): string {
  return `var(--c${index % COLOUR_COUNT})`;
}

export interface Key {
  name: string;
  colour: string;
  shape: 'box' | 'dot' | 'line' | 'dashes';
}

export function draw(x: Axis, y: Axis, marks: Markish[], options: PlotOptions = {}): Markup {
  const svg = plot({
    document: parseHTML('<!doctype html><html></html>').document,
    width: WIDTH,
    height: 280,
    marginTop: 26,
    marginRight: 24,
    marginBottom: 40,
    marginLeft: 52,
    className: 'chart',
    x: { type: 'linear', domain: x.domain },
    y: { type: y.type ?? 'linear', domain: y.domain },
    color: { type: 'identity' },
    opacity: { type: 'identity' },
    marks: [
      y.hasNoGrid ? null : gridY({ ticks: y.ticks ?? 5 }),
      axisX({ ...labelsOf(x), labelAnchor: 'center', tickSize: 4 }),
      axisY({ ...labelsOf(y), labelAnchor: 'top', tickSize: 0, tickPadding: 6 }),
      marks,
    ],
    ...options,
  });
  // The page's policy allows its one style sheet and no other.
  svg.querySelector('style')?.remove();
  for (const shape of svg.querySelectorAll('rect, circle, line')) {
    for (const name of GEOMETRY) {
      const value = shape.getAttribute(name);
      if (value) shape.setAttribute(name, String(Number(Number(value).toFixed(1))));
    }
  }
  return new Markup(svg.outerHTML);
}

function labelsOf(axis: Axis): AxisOptions {
  const tickFormat = (value: number): string => (axis.format ?? showTick)(value);
  return { label: axis.label, labelArrow: 'none', ticks: axis.ticks ?? 5, tickFormat };
}

function swatch({ colour: paint, shape }: Key): Markup {
  const drawing = {
    box: html`<rect x="4" width="13" height="12" rx="2"/>`,
    dot: html`<circle cx="10" cy="6" r="3"/>`,
    line: html`<path d="M0 6h21" stroke="${paint}" stroke-width="2.5"/>`,
    dashes: html`<path d="M0 6h21" stroke="${paint}" stroke-width="2.5" stroke-dasharray="${DASHES}"/>`,
  }[shape];
  return html`<svg width="21" height="12" fill="${paint}" aria-hidden="true">${drawing}</svg>`;
}

export function figure(title: string, keys: readonly Key[], ...body: Content[]): Markup {
  const entries = keys.map((key) => html`<li>${swatch(key)}${key.name}</li>`);
  return html`<figure><figcaption>${title}</figcaption>
${keys.length > 0 && html`<ul class="legend">${entries}</ul>`}${body}</figure>\n`;
}

export function figures(...content: Content[]): Markup {
  return html`<div class="figures">${content}</div>\n`;
}
