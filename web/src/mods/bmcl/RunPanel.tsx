import { Started, Time } from "../replay/parts";
import type { RunPanelProps } from "../run";
import { Events, Variables } from "./Details";
import { text } from "./messages";
import { Room } from "./Room";
import { Session } from "./session";
import { States } from "./States";
import "./styles/graph.css";
import "./styles/layout.css";
import "./styles/room.css";

/** A BMCL script at play in its room. */
export default function RunPanel(frame: RunPanelProps) {
  return (
    <Started
      frame={frame}
      open={() => new Session(frame)}
      draw={(session) => <Game session={session} />}
    />
  );
}

function Game({ session }: { session: Session }) {
  const { marks } = text();
  const kinds = {
    event: { lane: 0, label: marks.event },
    state: { lane: 1, label: marks.state },
    death: { lane: 2, label: marks.death },
  };
  return (
    <div class="replay bmcl">
      <div class="bmcl-pair">
        <Room session={session} />
        <Variables session={session} />
      </div>
      <Time replay={session.replay} kinds={kinds} />
      <States session={session} />
      <Events session={session} />
    </div>
  );
}
