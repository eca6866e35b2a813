import { X } from "lucide-preact";
import { Button } from "../../../shell/ui/Button";
import type { UnitAction } from "../../core";
import { brief, text } from "../messages";
import type { Session } from "../session";

/** What the unit is told in the run, in order. */
export function Inputs({ session }: { session: Session }) {
  return (
    <ol class="unit-inputs">
      {session.recorded.value.inputs.map((input, index) => (
        <li key={index}>
          <button type="button" onClick={() => session.seek({ tick: input.tick, step: 0 })}>
            <span class="tick">{input.tick}</span>
            <span class={input.isOwn ? "own" : undefined}>{describe(input.action)}</span>
            {input.action.kind === "call" && input.action.then.length > 0 && (
              <small>{text().thenFires}</small>
            )}
          </button>
          <Button
            icon={X}
            label={text().forget(describe(input.action))}
            onClick={() => session.forget(input)}
          />
        </li>
      ))}
    </ol>
  );
}

function describe(action: UnitAction): string {
  return action.kind === "call"
    ? `${action.name}(${action.values.map(brief).join(", ")})`
    : `${action.name || text().port(action.port)} = ${brief(action.value)}`;
}
