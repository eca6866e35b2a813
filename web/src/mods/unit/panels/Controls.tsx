import { useComputed, useSignal } from "@preact/signals";
import type { UnitCallIn, UnitDial, UnitPort } from "../../core";
import { brief, text } from "../messages";
import type { Session } from "../session";

/** A button for each call-in, and a slider for each of its arguments and for each port. */
export function Controls({ session }: { session: Session }) {
  const { callIns, ports } = session.controls.value;
  if (callIns.length + ports.length === 0) return <p class="empty">{text().noControls}</p>;
  const hasDials = ({ dials }: UnitCallIn) => dials.some(({ isFixed }) => !isFixed);
  // The key holds the dials, since another engine gives a call-in other arguments.
  const control = (callIn: UnitCallIn) => (
    <CallIn key={JSON.stringify(callIn)} session={session} callIn={callIn} />
  );
  return (
    <fieldset class="unit-controls" disabled={session.ending.value !== undefined}>
      <div class="plain-calls">{callIns.filter((callIn) => !hasDials(callIn)).map(control)}</div>
      {callIns.filter(hasDials).map(control)}
      <div class="ports">
        {ports.map((port) => (
          <Port key={port.port} session={session} {...port} />
        ))}
      </div>
    </fieldset>
  );
}

function CallIn({ session, callIn: { name, dials } }: { session: Session; callIn: UnitCallIn }) {
  const values = useSignal(dials.map(({ initial }) => initial));
  const call = () => session.tell({ kind: "call", name, values: values.value, then: [] });
  return (
    <div class="call-in" role="group" aria-label={name}>
      <button type="button" title={name} onClick={call}>
        {name}
      </button>
      {dials.map(
        (dial, index) =>
          !dial.isFixed && (
            <Dial
              key={index}
              dial={dial}
              value={values.value[index] ?? 0}
              onSet={(value) => {
                values.value = values.value.with(index, value);
                // A turret follows its sliders; a unit does not die of one.
                if (dial.unit === "°") call();
              }}
            />
          ),
      )}
    </div>
  );
}

function Port({ session, port, dial }: UnitPort & { session: Session }) {
  const value = useComputed(() => new Map(session.state.value.ports).get(port) ?? 0);
  return (
    <Dial
      dial={{ ...dial, name: dial.name || text().port(port) }}
      value={value.value}
      onSet={(value) => session.tell({ kind: "port", name: dial.name, port, value })}
    />
  );
}

interface DialProps {
  dial: UnitDial;
  value: number;
  /** Hears of a value when the slider is let go, or the field is left. */
  onSet: (value: number) => void;
}

function Dial({ dial: { name, range, unit }, value, onSet }: DialProps) {
  const draft = useSignal<string | undefined>(undefined);
  const shown = draft.value ?? brief(value);
  const [min, max, step] = range ?? [];
  return (
    <label class="dial">
      <span title={name}>{name}</span>
      <input
        type={range ? "range" : "number"}
        aria-label={name}
        {...{ min, max, step }}
        value={shown}
        onInput={({ currentTarget }) => (draft.value = currentTarget.value)}
        onChange={({ currentTarget }) => {
          const { valueAsNumber } = currentTarget;
          draft.value = undefined;
          if (Number.isFinite(valueAsNumber)) onSet(valueAsNumber);
        }}
      />
      {range && <output aria-hidden>{shown + unit}</output>}
    </label>
  );
}
