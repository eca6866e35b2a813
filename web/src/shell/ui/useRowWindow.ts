import { useRef, useState } from "preact/hooks";
import { useSize } from "./useSize";

export const ROW_HEIGHT = 22;

/** Rows drawn beyond each edge, so that scrolling shows no gap. */
const SPARE_ROWS = 3;

/** Which of `length` rows a scrolling list must draw. Put `list` and `onScroll` on the element. */
export function useRowWindow(length: number) {
  const list = useRef<HTMLDivElement>(null);
  const { height } = useSize(list);
  const [scrolledRows, setScrolledRows] = useState(0);

  const pageRows = Math.floor(height / ROW_HEIGHT);
  const clamp = (row: number) => Math.max(0, Math.min(row, length - pageRows));
  const topRow = clamp(scrolledRows);
  const first = Math.max(0, topRow - SPARE_ROWS);
  const count = height === 0 ? 0 : Math.min(pageRows + 2 * SPARE_ROWS, length - first);

  /** Brings a row into view, with what follows it. */
  const reveal = (index: number) => {
    const wanted = clamp(index - Math.floor(pageRows / 4));
    const isInView = index > topRow && index < topRow + pageRows - 1;
    if (height === 0 || isInView || wanted === topRow) return;
    setScrolledRows(wanted);
    // Scrolling now would lay the page out once for each panel.
    requestAnimationFrame(() => list.current?.scrollTo(0, wanted * ROW_HEIGHT));
  };
  /** The row to which a key moves the cursor, brought into view; nothing for any other key. */
  const moveBy = (key: string, cursor: number) => {
    const moves = { ArrowDown: 1, ArrowUp: -1, PageDown: pageRows, PageUp: -pageRows };
    const move = { ...moves, Home: -Infinity, End: Infinity }[key];
    if (move === undefined || length === 0) return undefined;
    const index = Math.max(0, Math.min(cursor + move, length - 1));
    reveal(index);
    return index;
  };
  const onScroll = () => setScrolledRows(Math.floor((list.current?.scrollTop ?? 0) / ROW_HEIGHT));

  const rowsStyle = { height: `${length * ROW_HEIGHT}px`, paddingTop: `${first * ROW_HEIGHT}px` };

  return { list, height, pageRows, first, count, rowsStyle, reveal, moveBy, onScroll };
}
