// What was in the matcher's queues when a job was cut short. The MPI's own queues may have had more.
import { groupedBy } from '../base/grouped.ts';
import { rankList } from '../base/rank-list.ts';
import { counted } from '../base/units.ts';
import type { Backlog, Matching } from './schema.ts';

const MOST_LINES = 8;

type Envelope = Backlog['oldest'][number];

/** Ranks of which the same is to be said. */
export interface BacklogGroup {
  ranks: number[];
  text: string;
}

function sourceText({ source, in_world }: Envelope): string {
  return `from ${source ?? 'any source'}${in_world ? '' : ' outside MPI_COMM_WORLD'}`;
}

function tagsText(envelopes: readonly Envelope[]): string {
  const tags = [...new Set(envelopes.map(({ tag }) => tag ?? 'any'))];
  if (tags.length > 1) return `tags ${tags.join(', ')}`;
  return tags[0] === 'any' ? 'any tag' : `tag ${tags[0]}`;
}

function backlogText({ count, oldest }: Backlog, noun: string): string[] {
  if (!(count > 0)) return [];
  const amount = `at least ${counted(count, noun)}`;
  const sources = [...groupedBy(oldest, sourceText)].map(
    ([source, own]) => `${source}, ${tagsText(own)}`,
  );
  if (sources.length === 0) return [amount];
  return [`${amount}${oldest.length < count ? ', among them' : ':'} ${sources.join('; ')}`];
}

export function backlogsOf(matching: Matching | undefined, only?: number): BacklogGroup[] {
  const each = (matching?.waiting ?? [])
    .filter(({ rank }) => only === undefined || rank === only)
    .flatMap(({ rank, receives, messages }) =>
      [
        ...backlogText(receives, 'waiting receive'),
        ...backlogText(messages, 'unreceived message'),
      ].map((text) => ({ rank, text })),
    );
  return [...groupedBy(each, ({ text }) => text)].map(([text, same]) => ({
    ranks: same.map(({ rank }) => rank),
    text,
  }));
}

export function describeBacklog({ ranks, text }: BacklogGroup): string {
  return `${rankList(ranks)}: ${text}`;
}

/** About the ranks for which a record had no room. */
export function unlistedBacklogs(matching: Matching | undefined): string[] {
  const more = matching ? matching.waiting_ranks - matching.waiting.length : 0;
  return more > 0 ? [`and shorter queues on ${counted(more, 'more rank')}`] : [];
}

/** A few lines, however many ranks there are. */
export function explainBacklogs(matching: Matching | undefined): string[] {
  const lines = backlogsOf(matching).map(describeBacklog);
  return lines.length > MOST_LINES
    ? [...lines.slice(0, MOST_LINES), '`hpcrun stats --show matching` has more of the queues.']
    : [...lines, ...unlistedBacklogs(matching)];
}
