import { Tabs } from "../../shell/ui/Tabs";
import { Started, Time } from "../replay/parts";
import type { RunPanelProps } from "../run";
import { text } from "./messages";
import { Controls } from "./panels/Controls";
import { Faults } from "./panels/Faults";
import { Inputs } from "./panels/Inputs";
import { Lanes } from "./panels/Lanes";
import { Pieces } from "./panels/Pieces";
import { Threads } from "./panels/Threads";
import { Session, TABS } from "./session";
import { View } from "./stage/View";
import "./styles/layout.css";
import "./styles/lanes.css";
import "./styles/tabs.css";

const TAB_BODIES = { controls: Controls, threads: Threads, pieces: Pieces, inputs: Inputs };

/** A unit that moves as its script is edited. */
export default function RunPanel(frame: RunPanelProps) {
  return (
    <Started
      frame={frame}
      open={() => new Session(frame)}
      draw={(session) => <Unit session={session} />}
    />
  );
}

function Unit({ session }: { session: Session }) {
  const { marks } = text();
  const kinds = {
    input: { lane: 0, label: marks.input },
    signal: { lane: 1, label: marks.signal },
    effect: { lane: 2, label: marks.effect },
    fault: { lane: 1, label: marks.fault },
  };
  return (
    <div class="replay unit">
      <View session={session} />
      <Time replay={session} kinds={kinds}>
        <Lanes session={session} />
      </Time>
      <Details session={session} />
    </div>
  );
}

function Details({ session }: { session: Session }) {
  const tabs = TABS.map((id) => ({ id, title: text().tabs[id] }));
  const Body = TAB_BODIES[session.tab.value];
  return (
    <section class="panel unit-details" aria-label={text().details}>
      <Tabs label={text().details} tabs={tabs} selected={session.tab} />
      <div class="unit-tab" role="tabpanel" aria-label={text().tabs[session.tab.value]}>
        <Body session={session} />
      </div>
      <Faults session={session} />
    </section>
  );
}
