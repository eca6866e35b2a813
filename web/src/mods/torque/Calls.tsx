import { ArrowDownToDot, ArrowUpFromDot, RedoDot, RotateCcw } from "lucide-preact";
import { useMemo } from "preact/hooks";
import { useShortcuts } from "../../shell/shortcuts";
import { Button } from "../../shell/ui/Button";
import { Panel } from "../../shell/ui/Panel";
import { PickList } from "../panels/PickList";
import { placeName } from "./format";
import { text } from "./messages";
import type { Session } from "./session";
import { Row } from "./State";

/** The steps, the call stack, and the locals of one call. */
export function Calls({ session }: { session: Session }) {
  const calls = session.calls.value.map((call, index) => ({ ...call, index }));
  return (
    <Panel area="torque-calls" title={text().calls} tools={<Steps session={session} />}>
      {calls.length === 0 ? (
        <p class="empty">{text().atRest}</p>
      ) : (
        <>
          <div class="torque-stack" style={{ "--rows": calls.length }}>
            <PickList
              label={text().callStack}
              rows={calls}
              current={session.call.value}
              pick={({ index }) => session.pickCall(index)}
              draw={(call) => (
                <>
                  <span class="main syntax-call">{call.function ?? text().topLevel}</span>
                  <span class="aside">{placeName(call.place)}</span>
                </>
              )}
            />
          </div>
          <PickList
            label={text().locals}
            rows={session.locals.value}
            pick={() => undefined}
            draw={(row) => <Row row={row} />}
          />
        </>
      )}
    </Panel>
  );
}

const STEPS = [
  { name: "restart", icon: RotateCcw, key: "Ctrl+F8" },
  { name: "over", icon: RedoDot, key: "F10" },
  { name: "into", icon: ArrowDownToDot, key: "F11" },
  { name: "out", icon: ArrowUpFromDot, key: "Shift+F11" },
] as const;

function Steps({ session }: { session: Session }) {
  const take = (name: (typeof STEPS)[number]["name"]) =>
    name === "restart" ? session.restart() : session.step(name);
  // The transport binds F10, since its step forward is a step over.
  const bind = () =>
    STEPS.filter(({ name }) => name !== "over").map(({ name, key }) => ({
      keys: [key],
      label: () => text().steps[name],
      run: () => take(name),
    }));
  useShortcuts(useMemo(bind, [session]));
  return (
    <>
      {STEPS.map(({ name, icon, key }) => (
        <Button icon={icon} label={text().steps[name]} shortcut={key} onClick={() => take(name)} />
      ))}
    </>
  );
}
