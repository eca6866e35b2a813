// What the panels of all languages have in common.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { TimelineOptions } from "../../shell/debugger/Timeline";
import { Transport, transportShortcuts } from "../../shell/debugger/Transport";
import { useShortcuts } from "../../shell/shortcuts";
import type { RunPanelProps } from "../run";
import { text } from "./messages";
import type { Recorded, Replay } from "./replay";
import "./replay.css";

/** The most items of a log that are drawn at first, and that each request adds. */
const PAGE = 200;

interface StartedProps<Session> {
  frame: RunPanelProps;
  /** Throws if the script does not compile. */
  open: () => Session;
  draw: (session: Session) => ComponentChildren;
}

/** Opens a session as soon as the script compiles, and says why not until then. */
export function Started<Session extends { start: () => () => void }>(props: StartedProps<Session>) {
  const [state, setState] = useState<{ session?: Session; cause?: string }>({});
  useLayoutEffect(() => {
    let stop: (() => void) | undefined;
    const unlink = props.frame.revision.subscribe(() => {
      if (stop) return;
      try {
        const session = props.open();
        stop = session.start();
        setState({ session });
      } catch (error) {
        setState({ cause: error instanceof Error ? error.message : String(error) });
      }
    });
    return () => {
      unlink();
      stop?.();
    };
  }, []);
  if (state.session) return <>{props.draw(state.session)}</>;
  return <p class="panel empty replay-refusal">{`${text().notRunning}\n\n${state.cause ?? ""}`}</p>;
}

/** The transport and the timeline, with their keys. */
export function Time<R extends Recorded>(
  props: { replay: Replay<R>; children?: ComponentChildren } & Pick<TimelineOptions, "kinds">,
) {
  const { replay, kinds, children } = props;
  const { trace } = replay.recorded.value;
  useShortcuts(useMemo(() => transportShortcuts(replay, "statement"), [replay]));
  const busiest = useMemo(() => {
    // Loading a script may take far more than any later tick, and would flatten them all.
    let most = 8;
    for (let tick = 1; tick < trace.end.tick; tick++) most = Math.max(most, trace.stepsIn(tick));
    return most;
  }, [trace]);
  return (
    <section class="panel replay-time" aria-label={text().time}>
      {replay.isStale.value && <p role="status">{text().stale}</p>}
      <Transport playback={replay} kinds={kinds} budget={busiest} step="statement" />
      {children}
    </section>
  );
}

interface LogProps<Item> {
  label: string;
  length: number;
  /** Changes whenever the items do. */
  source: unknown;
  items: (from: number, to: number) => Item[];
  draw: (item: Item) => ComponentChildren;
  empty: string;
}

/** The end of a list that grows. It stays scrolled to the end until the user scrolls away. */
export function Log<Item>({ label, length, source, items, draw, empty }: LogProps<Item>) {
  const [most, setMost] = useState(PAGE);
  const element = useRef<HTMLDivElement>(null);
  const first = Math.max(0, length - most);
  const rows = useMemo(
    () => items(first, length).map((item, index) => <li key={first + index}>{draw(item)}</li>),
    [source, first, length, text()],
  );
  // In a reversed column, the scroll position counts from the end.
  useLayoutEffect(() => element.current?.scrollTo(0, 0), [source]);
  return (
    <div
      ref={element}
      class="replay-log"
      role="log"
      aria-live="off"
      aria-label={label}
      tabIndex={0}
    >
      <ol>{rows}</ol>
      {length === 0 && <p class="empty">{empty}</p>}
      {first > 0 && <button onClick={() => setMost(most + PAGE)}>{text().earlier(first)}</button>}
    </div>
  );
}
