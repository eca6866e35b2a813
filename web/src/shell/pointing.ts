// Panels are linked through the source: each row stands for some spans of it, and whatever the
// user points at lights the rows that stand for the same text.

import { computed, signal } from "@preact/signals";
import { partitionPoint } from "./search";

/** A range of the source, in UTF-16 units as the editor counts them. */
export interface Span {
  from: number;
  to: number;
}

/** What is pointed at, and by which panel; that panel does not scroll to it. */
export interface Pointing {
  origin: string;
  spans: Span[];
}

/** Follows the mouse. */
export const hovered = signal<Pointing | undefined>(undefined);

/** Follows the text cursor, a tap or the arrow keys, and shows while nothing is hovered. */
export const chosen = signal<Pointing | undefined>(undefined);

export const pointed = computed(() => hovered.value ?? chosen.value);

/** The search for rows around a span reads every row, so it is made for only this many spans. */
const MAX_ENCLOSED_SPANS = 200;

/** Which spans each row of a panel stands for: triples of row, start and end, sorted by row. */
export class RowSpans {
  constructor(private readonly triples: Uint32Array) {}

  of(row: number): Span[] {
    const { triples } = this;
    const spans: Span[] = [];
    const first = partitionPoint(triples.length / 3, (index) => (triples[index * 3] ?? 0) >= row);
    for (let at = first * 3; triples[at] === row; at += 3) {
      spans.push({ from: triples[at + 1] ?? 0, to: triples[at + 2] ?? 0 });
    }
    return spans;
  }

  /** For each span, the rows inside it, or if there are none, the tightest rows around it. */
  matching(spans: readonly Span[]): Set<number> {
    const rows = new Set<number>();
    const sorted = spans.toSorted((left, right) => left.from - right.from);
    const [start, end] = [sorted[0]?.from ?? 0, sorted.at(-1)?.to ?? 0];
    const unmatched = new Set(sorted);
    this.forEach((row, from, to) => {
      if (from < start || to > end) return;
      const span = sorted[partitionPoint(sorted.length, (at) => (sorted[at]?.to ?? 0) >= to)];
      if (!span || from < span.from || from === to) return;
      rows.add(row);
      unmatched.delete(span);
    });
    for (const span of [...unmatched].slice(0, MAX_ENCLOSED_SPANS)) {
      for (const row of this.around(span)) rows.add(row);
    }
    return rows;
  }

  /** The rows with the shortest span that covers `span`. */
  around(span: Span): number[] {
    let rows: number[] = [];
    let shortest = Infinity;
    this.forEach((row, from, to) => {
      if (from > span.from || to < span.to || to - from > shortest) return;
      if (to - from < shortest) rows = [];
      shortest = to - from;
      rows.push(row);
    });
    return rows;
  }

  private forEach(visit: (row: number, from: number, to: number) => void): void {
    const { triples } = this;
    for (let at = 0; at < triples.length; at += 3) {
      visit(triples[at] ?? 0, triples[at + 1] ?? 0, triples[at + 2] ?? 0);
    }
  }
}
