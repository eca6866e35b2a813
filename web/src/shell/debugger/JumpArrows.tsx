import { ROW_HEIGHT } from "../ui/useRowWindow";

const LANE_WIDTH = 5;
const LANES = 4;
const TIP = LANES * LANE_WIDTH + 6;

/** A jump between two rows of a listing. Lane 0 is nearest to the text. */
export interface Jump {
  from: number;
  to: number;
  lane: number;
}

/** Reads flat triples of row, target row and lane. */
export function jumpsOf(triples: Uint32Array): Jump[] {
  return Array.from({ length: triples.length / 3 }, (_, index) => {
    const [from = 0, to = 0, lane = 0] = triples.subarray(index * 3, index * 3 + 3);
    return { from, to, lane };
  });
}

interface Props {
  jumps: readonly Jump[];
  /** The rows on screen. */
  first: number;
  count: number;
  /** The row whose jump stands out. */
  present: number | undefined;
}

/** Arrows in the left margin of a listing. */
export function JumpArrows({ jumps, first, count, present }: Props) {
  const middle = (row: number) => (Math.max(-1, Math.min(row - first, count)) + 0.5) * ROW_HEIGHT;
  const visible = jumps.filter(
    ({ from, to }) => Math.max(from, to) >= first && Math.min(from, to) < first + count,
  );
  return (
    <svg
      class="jumps"
      style={{ top: `${first * ROW_HEIGHT}px` }}
      width={TIP + 1}
      height={count * ROW_HEIGHT}
      aria-hidden
    >
      {visible.map(({ from, to, lane }) => {
        const side = 1.5 + Math.max(LANES - 1 - lane, 0) * LANE_WIDTH;
        return (
          <path
            key={from}
            class={from === present ? "present" : undefined}
            d={`M${TIP} ${middle(from) + 2.5}H${side}V${middle(to) - 2.5}H${TIP}m-3.5 -3l3.5 3l-3.5 3`}
          />
        );
      })}
    </svg>
  );
}
