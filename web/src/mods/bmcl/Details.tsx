import { useMemo } from "preact/hooks";
import { Log } from "../replay/parts";
import { text } from "./messages";
import type { Session } from "./session";

/** The chosen instance: its variables, the locals of its calls, and a way to raise events on it. */
export function Variables({ session }: { session: Session }) {
  const { names } = session.replay.recorded.value;
  const [instance, name] = [session.instance.value, names[session.chosen.value] ?? ""];
  const options = useMemo(() => names.map((name) => <option>{name}</option>), [names]);
  if (!instance) return null;
  const { variables, calls, actions, events, isRemoved } = instance;
  return (
    <section class="panel bmcl-variables" aria-label={text().variables}>
      <header>
        <select
          aria-label={text().instance}
          value={name}
          onChange={({ currentTarget }) => session.pick(currentTarget.value)}
        >
          {options}
        </select>
      </header>
      <div class="values" tabIndex={0}>
        <Values values={variables} />
        {calls.map(([title, locals]) => (
          <>
            <h3 title={title}>{title}</h3>
            <Values values={locals} />
          </>
        ))}
      </div>
      <p class="doing">{isRemoved ? text().removed : text().doing(actions)}</p>
      <select
        aria-label={text().raise}
        value=""
        disabled={isRemoved}
        onChange={({ currentTarget }) => {
          session.act({ kind: "raise", event: `${name}.${currentTarget.value}` });
          currentTarget.value = "";
        }}
      >
        <option value="">{text().raise}</option>
        {events.map((event) => (
          <option>{event}</option>
        ))}
      </select>
    </section>
  );
}

function Values({ values }: { values: [string, number][] }) {
  return (
    <dl>
      {values.map(([name, value]) => (
        <div>
          <dt title={name}>{name}</dt>
          <dd class="syntax-number">{value}</dd>
        </div>
      ))}
    </dl>
  );
}

/** What has happened to every instance so far. */
export function Events({ session }: { session: Session }) {
  return (
    <div class="panel bmcl-log">
      <Log
        label={text().log}
        length={session.scene.value.records}
        source={session.replay.recorded.value}
        items={(from, to) => session.core.records(from, to)}
        empty={text().noEvents}
        draw={({ tick, instance, kind, text }) => (
          <div class={`record ${kind}`}>
            <span class="tick">{tick}</span>
            <span class="who">{instance}</span>
            <span class="what">{text}</span>
          </div>
        )}
      />
    </div>
  );
}
