import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { chosen, hovered, pointed, type RowSpans } from "../pointing";
import { useSize } from "./useSize";

export const ROW_HEIGHT = 22;

/** Rows drawn beyond each edge, so that scrolling shows no gap. */
const SPARE_ROWS = 4;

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
  /** Lights only the rows inside what is pointed at, never those around it. */
  exact?: boolean;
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
  const { label, source, draw, exact, present, follow, backdrop } = props;
  const id = useId();
  const list = useRef<HTMLDivElement>(null);
  const { height } = useSize(list);
  const [topRow, setTopRow] = useState(0);
  const [cursor, setCursor] = useState(-1);

  const pageRows = Math.ceil(height / ROW_HEIGHT);
  const first = Math.max(0, Math.min(topRow, source.length - pageRows) - SPARE_ROWS);
  const count = height === 0 ? 0 : Math.min(pageRows + 2 * SPARE_ROWS, source.length - first);
  const rows = useMemo(() => source.rows(first, count), [source, first, count]);

  const pointing = pointed.value;
  const lit = useMemo(
    () => source.spans[exact ? "within" : "matching"](pointing?.spans ?? []),
    [source, pointing, exact],
  );

  const reveal = (index: number, margin: number) => {
    if (!list.current || height === 0) return;
    if (index > topRow && index < topRow + pageRows - 2) return;
    list.current.scrollTop = index * ROW_HEIGHT - margin;
    setTopRow(Math.floor(list.current.scrollTop / ROW_HEIGHT));
  };
  useLayoutEffect(() => {
    const [firstLit] = lit;
    if (firstLit !== undefined && pointing?.origin !== id) reveal(firstLit, height / 4);
  }, [lit, height]);
  useLayoutEffect(() => {
    if (follow && present !== undefined && !pointing) reveal(present, height / 3);
  }, [present, follow, height]);

  const pointAt = (index: number) => ({ origin: id, spans: source.spans.of(index) });
  const choose = (index: number) => {
    setCursor(index);
    hovered.value = undefined;
    chosen.value = pointAt(index);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const moves = { ArrowDown: 1, ArrowUp: -1, PageDown: pageRows, PageUp: -pageRows };
    const move = { ...moves, Home: -Infinity, End: Infinity }[event.key];
    if (move !== undefined && source.length > 0) {
      const index = Math.max(0, Math.min(cursor + move, source.length - 1));
      choose(index);
      reveal(index, height / 2);
    } else if (["Enter", " ", "F9"].includes(event.key) && cursor >= 0) props.onActivate?.(cursor);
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
      onScroll={({ currentTarget }) => setTopRow(Math.floor(currentTarget.scrollTop / ROW_HEIGHT))}
      onKeyDown={onKeyDown}
      onPointerLeave={() => (hovered.value = undefined)}
    >
      {source.length === 0 && <p class="empty">{props.empty}</p>}
      <div
        class="rows"
        style={{ height: `${source.length * ROW_HEIGHT}px`, paddingTop: `${first * ROW_HEIGHT}px` }}
      >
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
