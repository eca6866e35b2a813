import { EyeOff } from "lucide-preact";
import { useMemo } from "preact/hooks";
import type { UnitPiece } from "../../core";
import { brief, text } from "../messages";
import type { Session } from "../session";

/** The model's tree of pieces, with what the script has done to each and where that puts it. */
export function Pieces({ session }: { session: Session }) {
  const pieces = session.figure.value.pieces;
  const rows = useMemo(() => depthFirst(pieces), [pieces]);
  const poses = session.poses.value;
  const { placements } = session.scene.value;
  const { chosenPiece } = session;
  return (
    <table class="unit-pieces">
      <thead>
        <tr>
          {Object.values(text().columns).map((title, column) => (
            <th key={title} colSpan={column === 0 ? 1 : 3}>
              {title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(({ index, depth }) => (
          <tr key={index} class={chosenPiece.value === index ? "lit" : undefined}>
            <th scope="row" style={{ "--depth": depth }}>
              <button
                type="button"
                class={poses[index]?.isScripted ? undefined : "unscripted"}
                title={poses[index]?.isScripted ? undefined : text().unscripted}
                aria-pressed={chosenPiece.value === index}
                onClick={() =>
                  (chosenPiece.value = chosenPiece.value === index ? undefined : index)
                }
              >
                {pieces[index]?.name}
                {poses[index]?.isShown === false && <EyeOff size={12} aria-label={text().hidden} />}
              </button>
            </th>
            {cells(poses[index]?.turned)}
            {cells(poses[index]?.moved)}
            {cells(placements[index]?.position)}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function cells(axes: readonly number[] = []) {
  return axes
    .map(brief)
    .map((value) => <td class={value === "0" ? "zero" : undefined}>{value}</td>);
}

function depthFirst(pieces: readonly UnitPiece[]): { index: number; depth: number }[] {
  const children = new Map<number | undefined, number[]>();
  pieces.forEach(({ parent }, index) => {
    if (!children.get(parent)?.push(index)) children.set(parent, [index]);
  });
  const below = (parent: number | undefined, depth: number) =>
    (children.get(parent) ?? []).map((index) => ({ index, depth })).reverse();
  const rows = [];
  const pending = below(undefined, 0);
  for (let row = pending.pop(); row; row = pending.pop()) {
    rows.push(row);
    pending.push(...below(row.index, row.depth + 1));
  }
  return rows;
}
