import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { chosen, hovered, pointed, type RowSpans } from "../pointing";
import { useRowWindow } from "./useRowWindow";

/** What one panel lists. Only the rows on screen are asked for. */
export interface RowSource<Row> {
  length: number;
  spans: RowSpans;
  rows: (first: number, count: number) => Row[];
}

interface Props<Row> {
  label: string;
  source: RowSource<Row>;
  draw: (row: Row, index: number) => ComponentChildren;
  /** Shown when there are no rows. */
  empty: string;
  /** The row that the machine is at. */
  present?: number;
  /** Whether to scroll to the present row. */
  follow?: boolean;
  /** Called for Enter, Space or F9 on a row. */
  onActivate?: (index: number) => void;
  /** Drawn under the rows, given which of them are on screen. */
  backdrop?: (first: number, count: number) => ComponentChildren;
}

/** A long list whose rows light up with the matching parts of every other panel. */
export function LinkedList<Row>(props: Props<Row>) {
  const { label, source, draw, present, follow, backdrop } = props;
  const id = useId();
  const { list, height, first, count, rowsStyle, reveal, moveBy, onScroll } = useRowWindow(
    source.length,
  );
  const [cursor, setCursor] = useState(-1);
  const rows = useMemo(() => source.rows(first, count), [source, first, count]);

  const pointing = pointed.value;
  const lit = useMemo(() => source.spans.matching(pointing?.spans ?? []), [source, pointing]);

  useLayoutEffect(() => {
    const [firstLit] = lit;
    if (firstLit !== undefined && pointing?.origin !== id) reveal(firstLit);
  }, [lit, height]);
  useLayoutEffect(() => {
    if (follow && present !== undefined && !pointing) reveal(present);
  }, [present, follow, height]);

  const pointAt = (index: number) => ({ origin: id, spans: source.spans.of(index) });
  const choose = (index: number) => {
    setCursor(index);
    hovered.value = undefined;
    chosen.value = pointAt(index);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const moved = moveBy(event.key, cursor);
    if (moved !== undefined) choose(moved);
    else if (["Enter", " ", "F9"].includes(event.key) && cursor >= 0) props.onActivate?.(cursor);
    else return;
    event.preventDefault();
  };

  return (
    <div
      ref={list}
      class="linked-list"
      role="listbox"
      tabIndex={0}
      aria-label={label}
      aria-activedescendant={cursor < 0 ? undefined : `${id}-${cursor}`}
      onScroll={onScroll}
      onKeyDown={onKeyDown}
      onPointerLeave={() => (hovered.value = undefined)}
    >
      {source.length === 0 && <p class="empty">{props.empty}</p>}
      <div class="rows" style={rowsStyle}>
        {rows.map((row, offset) => {
          const index = first + offset;
          return (
            <div
              id={`${id}-${index}`}
              class={lit.has(index) ? "row lit" : "row"}
              role="option"
              aria-selected={index === cursor}
              aria-current={index === present ? "step" : undefined}
              aria-posinset={index + 1}
              aria-setsize={source.length}
              onMouseEnter={() => (hovered.value = pointAt(index))}
              onClick={() => choose(index)}
            >
              {draw(row, index)}
            </div>
          );
        })}
        {backdrop?.(first, count)}
      </div>
    </div>
  );
}
