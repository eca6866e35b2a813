import type { UnitActivity, UnitThread } from "../../core";
import { text } from "../messages";
import type { Session } from "../session";

/** The living threads with their locals, and the statics. */
export function Threads({ session }: { session: Session }) {
  const { threads, statics } = session.state.value;
  const isRunning = ({ activity }: UnitThread) => Number(activity.kind === "running");
  return (
    <div class="unit-threads">
      <ul aria-label={text().tabs.threads}>
        {threads
          .toSorted((left, right) => isRunning(right) - isRunning(left))
          .map((thread) => (
            <Thread key={thread.slot} session={session} thread={thread} />
          ))}
        {threads.length === 0 && <li class="empty">{text().noThreads}</li>}
      </ul>
      <section aria-label={text().statics}>
        <h3>{text().statics}</h3>
        <Variables values={statics} />
      </section>
    </div>
  );
}

function Thread({ session, thread }: { session: Session; thread: UnitThread }) {
  const { slot, name, mask, activity, frames } = thread;
  return (
    <li aria-current={activity.kind === "running" || undefined}>
      <header>
        <span class="slot" title={text().slot}>
          {slot}
        </span>
        <b>{name}</b>
        <span class="activity">{describe(activity)}</span>
        {mask !== 0 && <small>{text().mask(mask)}</small>}
      </header>
      {frames.map(({ name: inner, place, locals }, depth) => (
        <div key={depth} class="frame">
          {place && (
            <button type="button" title={place.file} onClick={() => session.frame.goTo(place)}>
              {frames.length > 1 || inner !== name ? `${inner}, ` : ""}
              {text().line(place.line)}
            </button>
          )}
          <Variables values={locals} />
        </div>
      ))}
    </li>
  );
}

function Variables({ values }: { values: [string, number][] }) {
  return (
    <dl>
      {values.map(([name, value], index) => (
        <div key={index}>
          <dt title={name}>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

function describe(activity: UnitActivity): string {
  switch (activity.kind) {
    case "running":
    case "stuck":
      return text()[activity.kind];
    case "ready":
    case "sleeping":
      return text()[activity.kind](activity.tick);
    case "waiting":
      return text().waiting(activity.motion);
    case "calling":
      return text().calling(activity.slot);
  }
}
