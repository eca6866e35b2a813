import { useComputed } from "@preact/signals";
import type { UnitBar, UnitLane, UnitLanes, UnitMark } from "../../core";
import { text } from "../messages";
import type { Session } from "../session";

/** In CSS pixels; `--lane-height` in lanes.css. */
const LANE_HEIGHT = 15;

/** How near to a mark the pointer must be, in CSS pixels. */
const REACH = 4;

/** A lane for each thread, under the timeline. A signal is a line to the threads that it kills. */
export function Lanes({ session }: { session: Session }) {
  const { history, trace } = session.recorded.value;
  const ticks = trace.end.tick;
  const height = history.lanes.length * LANE_HEIGHT;

  const pointedAt = (event: MouseEvent, area: Element) => {
    const { left, top, width } = area.getBoundingClientRect();
    const tick = ((event.clientX - left) * ticks) / width;
    const lane = Math.floor((event.clientY - top) / LANE_HEIGHT);
    return { tick, ...nearest(history, lane, tick, (REACH * ticks) / width) };
  };
  return (
    <div class="unit-lanes">
      <ol aria-label={text().lanes}>
        {history.lanes.map(({ name }, lane) => (
          <li key={lane} title={name}>
            {name}
          </li>
        ))}
      </ol>
      <div
        class="tracks"
        onPointerMove={(event) => {
          const { mark, bar } = pointedAt(event, event.currentTarget);
          event.currentTarget.title = mark ? text().markAt(mark.text, mark.at.tick) : (bar ?? "");
        }}
        onClick={(event) => {
          const { mark, tick } = pointedAt(event, event.currentTarget);
          if (mark) session.visitMoment(mark.at);
          else session.seek({ tick: Math.round(tick), step: 0 });
        }}
      >
        <svg
          viewBox={`0 0 ${ticks} ${height}`}
          height={height}
          preserveAspectRatio="none"
          aria-hidden
        >
          {Object.entries(pathsOf(history)).map(([kind, path]) => (
            <path key={kind} class={kind} d={path} />
          ))}
        </svg>
        <Future session={session} />
      </div>
    </div>
  );
}

function Future({ session: { moment, run } }: { session: Session }) {
  const style = useComputed(
    () => `translate: ${(100 * moment.value.tick) / run.value.trace.end.tick}%`,
  );
  return <div class="future" style={style} />;
}

/** One path for each kind of shape, since a run can have thousands of threads. */
function pathsOf({ lanes, marks }: UnitLanes) {
  const middle = (lane: number) => (lane + 0.5) * LANE_HEIGHT;
  const dot = (tick: number, lane: number) => `M${tick} ${middle(lane)}h0`;
  const span = (from: number, to: number, lane: number) => `M${from} ${middle(lane)}H${to}`;
  // A loop can put thousands of shapes on one spot, and each would be painted.
  const path = (shapes: string[]) => [...new Set(shapes)].join("");
  const ofBars = (shape: (bar: UnitBar, lane: number) => string) =>
    path(lanes.flatMap(({ bars }, lane) => bars.map((bar) => shape(bar, lane))));
  const ofMarks = (wanted: UnitMark["kind"], shape: (mark: UnitMark) => string) =>
    path(marks.filter(({ kind }) => kind === wanted).map(shape));
  return {
    life: ofBars(({ start, end }, lane) => span(start, end, lane)),
    wait: ofBars(({ waits }, lane) => waits.map(([from, to]) => span(from, to, lane)).join("")),
    start: ofBars(({ start }, lane) => `M${start} ${middle(lane) - 4.5}v9`),
    reach: ofMarks("signal", ({ at, lane, victims }) =>
      path(victims.map((victim) => `M${at.tick} ${middle(lane)}V${middle(victim)}`)),
    ),
    kill: ofBars(({ end, fate }, lane) =>
      fate === "killed" ? `M${end} ${middle(lane) - 6}v12` : "",
    ),
    signal: ofMarks("signal", ({ at, lane }) => dot(at.tick, lane)),
    effect: ofMarks("effect", ({ at, lane }) => dot(at.tick, lane)),
  };
}

/** The mark within `reach` ticks of a point, and a description of the thread there. */
function nearest({ lanes, marks }: UnitLanes, lane: number, tick: number, reach: number) {
  const distance = ({ at }: UnitMark) => Math.abs(at.tick - tick);
  const [mark] = marks
    .filter((mark) => mark.lane === lane && distance(mark) <= reach)
    .sort((left, right) => distance(left) - distance(right));
  const row = lanes[lane];
  const around = (margin: number) =>
    row?.bars.find(({ start, end }) => start - margin <= tick && tick <= end + margin);
  const bar = around(0) ?? around(reach);
  return { mark, bar: row && bar && describe(row, bar) };
}

function describe({ name }: UnitLane, { start, end, fate, value, ...bar }: UnitBar): string {
  const call = `${name}(${bar.arguments.join(", ")})`;
  return `${call}: ${text().ticks(start, end)}, ${text().fates[fate](value)}`;
}
