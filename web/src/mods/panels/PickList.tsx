import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useState } from "preact/hooks";
import { useRowWindow } from "../../shell/ui/useRowWindow";

interface Props<Row> {
  label: string;
  rows: readonly Row[];
  draw: (row: Row) => ComponentChildren;
  /** Called for a click, or for Enter or Space on a row. */
  pick: (row: Row) => void;
  /** The row of what is open, which is scrolled into view when `currentKey` changes. */
  current?: number;
  currentKey?: string;
  /** Makes the list a tree. */
  nesting?: (row: Row) => { depth: number; isOpen: boolean | undefined };
}

/** A list of any length to pick from. Only the rows on screen are drawn. */
export function PickList<Row>(props: Props<Row>) {
  const { label, rows, draw, pick, current = -1, currentKey, nesting } = props;
  const id = useId();
  const view = useRowWindow(rows.length);
  const [cursor, setCursor] = useState(-1);
  useLayoutEffect(() => {
    if (current >= 0) view.reveal(current);
  }, [currentKey, view.height]);

  const onKeyDown = (event: KeyboardEvent) => {
    const row = rows[cursor];
    const isOpen = row && nesting?.(row).isOpen;
    const pickKeys = [
      "Enter",
      " ",
      isOpen === true && "ArrowLeft",
      isOpen === false && "ArrowRight",
    ];
    const moved = view.moveBy(event.key, cursor);
    if (moved !== undefined) setCursor(moved);
    else if (row && pickKeys.includes(event.key)) pick(row);
    else return;
    event.preventDefault();
  };

  return (
    <div
      ref={view.list}
      class="linked-list pick-list"
      role={nesting ? "tree" : "listbox"}
      tabIndex={0}
      aria-label={label}
      aria-activedescendant={cursor < 0 ? undefined : `${id}-${cursor}`}
      onScroll={view.onScroll}
      onKeyDown={onKeyDown}
    >
      <div class="rows" style={view.rowsStyle}>
        {rows.slice(view.first, view.first + view.count).map((row, offset) => {
          const index = view.first + offset;
          const place = nesting?.(row);
          return (
            <div
              id={`${id}-${index}`}
              class={index === current ? "row lit" : "row"}
              style={{ "--depth": place?.depth }}
              role={nesting ? "treeitem" : "option"}
              aria-level={place && place.depth + 1}
              aria-expanded={place?.isOpen}
              aria-selected={index === cursor}
              onClick={() => {
                setCursor(index);
                pick(row);
              }}
            >
              {draw(row)}
            </div>
          );
        })}
      </div>
    </div>
  );
}
