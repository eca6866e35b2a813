// Panels are linked through the source: each row stands for some spans of it, and whatever the
// user points at lights the rows that stand for the same text.

import { computed, signal } from "@preact/signals";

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

/** Which spans each row of a panel stands for: triples of row, start and end, sorted by row. */
export class RowSpans {
  constructor(private readonly triples: Uint32Array) {}

  of(row: number): Span[] {
    const spans: Span[] = [];
    this.forEach((owner, from, to) => {
      if (owner === row) spans.push({ from, to });
    });
    return spans;
  }

  /** The rows that lie inside `spans`. */
  within(spans: readonly Span[]): Set<number> {
    const rows = new Set<number>();
    for (const span of spans) {
      this.forEach((row, from, to) => {
        if (from >= span.from && to <= span.to && from < to) rows.add(row);
      });
    }
    return rows;
  }

  /** For each span, the rows inside it, or if there are none, the tightest rows around it. */
  matching(spans: readonly Span[]): Set<number> {
    return new Set(
      spans.flatMap((span) => {
        const inside = this.within([span]);
        return inside.size > 0 ? [...inside] : this.around(span);
      }),
    );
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

  forEach(visit: (row: number, from: number, to: number) => void): void {
    const { triples } = this;
    for (let at = 0; at < triples.length; at += 3) {
      visit(triples[at] ?? 0, triples[at + 1] ?? 0, triples[at + 2] ?? 0);
    }
  }
}
