import { Started, Time } from "../replay/parts";
import type { RunPanelProps } from "../run";
import { Calls } from "./Calls";
import { Console } from "./Console";
import { text } from "./messages";
import { Session } from "./session";
import { State } from "./State";
import "./torque.css";

/** A console and a debugger for TorqueScript. */
export default function RunPanel(frame: RunPanelProps) {
  return (
    <Started
      frame={frame}
      open={() => new Session(frame)}
      draw={(session) => <Debugger session={session} />}
    />
  );
}

function Debugger({ session }: { session: Session }) {
  const { marks } = text();
  const kinds = {
    typed: { lane: 0, label: marks.typed },
    output: { lane: 1, label: marks.output },
    warning: { lane: 2, label: marks.warning },
    error: { lane: 2, label: marks.error },
  };
  return (
    <div class="replay torque">
      <Console session={session} />
      <Time replay={session.replay} kinds={kinds} />
      <div class="torque-inspectors">
        <Calls session={session} />
        <State session={session} />
      </div>
    </div>
  );
}
