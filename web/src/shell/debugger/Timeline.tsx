import { useMemo } from "preact/hooks";
import { text } from "../messages";
import type { Playback, Run } from "./playback";

/** The timeline's width in its own units; a run of any length is drawn in this many columns. */
const COLUMNS = 500;
const HEIGHT = 30;
const LANE_HEIGHT = 10;

export interface TimelineOptions {
  /** The lane (0 to 2, from the top) and the name of each kind of mark. */
  kinds: Record<string, { lane: number; label: string }>;
  /** The most instructions in a tick: the full height of the load graph. */
  budget: number;
}

/** A slider over the whole run, with its marks and a graph of the instructions in each tick. */
export function Timeline({ playback, kinds, budget }: TimelineOptions & { playback: Playback }) {
  const run = playback.run.value;
  const load = useMemo(() => loadPath(run, budget), [run, budget]);
  return (
    <>
      <div class="timeline">
        <svg viewBox={`0 0 ${COLUMNS} ${HEIGHT}`} preserveAspectRatio="none" aria-hidden>
          <path class="load" d={load} />
          {Object.entries(kinds).map(([kind, { lane }]) => (
            <path key={kind} class={`mark ${kind}`} d={markPath(run, kind, lane)} />
          ))}
        </svg>
        <Slider playback={playback} />
      </div>
      <div class="timeline-notes">
        <Clock playback={playback} />
        <ul class="legend">
          {Object.entries(kinds).map(([kind, { label }]) => (
            <li key={kind} class={`mark ${kind}`}>
              {label}
            </li>
          ))}
        </ul>
      </div>
    </>
  );
}

function Slider({ playback }: { playback: Playback }) {
  const { tick } = playback.moment.value;
  const length = playback.run.value.trace.end.tick;
  return (
    <>
      <div class="future" style={{ translate: `${(100 * tick) / Math.max(length, 1)}%` }} />
      <input
        type="range"
        aria-label={text().timeline}
        aria-valuetext={text().tickOf(tick, length)}
        max={length}
        value={tick}
        onInput={({ currentTarget }) =>
          playback.seek({ tick: currentTarget.valueAsNumber, step: 0 })
        }
      />
    </>
  );
}

function Clock({ playback }: { playback: Playback }) {
  const { tick } = playback.moment.value;
  return (
    <span class={playback.atBreakpoint.value ? "clock stopped" : "clock"}>
      {playback.atBreakpoint.value
        ? `${text().atBreakpoint} · ${text().tick} ${tick}`
        : text().tickOf(tick, playback.run.value.trace.end.tick)}
    </span>
  );
}

function columnOf({ trace }: Run, tick: number): number {
  return Math.min(Math.floor((tick * COLUMNS) / trace.end.tick), COLUMNS - 1);
}

function markPath(run: Run, kind: string, lane: number): string {
  const marks = run.marks.filter((mark) => mark.kind === kind);
  const columns = new Set(marks.map(({ at }) => columnOf(run, at.tick)));
  const top = lane * LANE_HEIGHT + 2;
  return [...columns].map((column) => `M${column + 0.5} ${top}v${LANE_HEIGHT - 4}`).join("");
}

/** Each column is as high as its busiest tick. */
function loadPath({ trace }: Run, budget: number): string {
  const ticksPerColumn = trace.end.tick / COLUMNS;
  const tops = Array.from({ length: COLUMNS }, (_, column) => {
    let most = 0;
    for (
      let tick = Math.floor(column * ticksPerColumn);
      tick < (column + 1) * ticksPerColumn;
      tick++
    ) {
      most = Math.max(most, trace.stepsIn(tick));
    }
    return `V${(HEIGHT * (1 - most / budget)).toFixed(1)}h1`;
  });
  return `M0 ${HEIGHT}${tops.join("")}V${HEIGHT}z`;
}
