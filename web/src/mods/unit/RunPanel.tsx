import { computed, signal, type ReadonlySignal } from "@preact/signals";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { Transport, transportShortcuts } from "../../shell/debugger/Transport";
import { useShortcuts } from "../../shell/shortcuts";
import { owned } from "../../shell/signals";
import { Panel } from "../../shell/ui/Panel";
import { Tabs } from "../../shell/ui/Tabs";
import { UnitScript } from "../core";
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
  const compiler = useMemo(() => new Compiler(frame), []);
  useLayoutEffect(() => frame.revision.subscribe(() => compiler.compile()), []);
  if (!compiler.hasCompiled.value) {
    return (
      <Panel area="unit-view" title={text().unit}>
        <p class="empty">{text().neverCompiled}</p>
      </Panel>
    );
  }
  return <Unit frame={frame} compiler={compiler} />;
}

/** Keeps the latest version of the script that compiled. */
class Compiler {
  readonly isStale = signal(false);
  private readonly latest = signal<UnitScript | undefined>(undefined);
  readonly hasCompiled = computed(() => this.latest.value !== undefined);
  readonly script: ReadonlySignal<UnitScript> = owned(() => {
    if (!this.latest.value) throw new Error("the script has yet to compile");
    return this.latest.value;
  });

  constructor(private readonly frame: RunPanelProps) {}

  compile(): void {
    let script: UnitScript | undefined;
    try {
      script = new UnitScript(this.frame.mod, this.frame.script.path);
    } catch {
      // The editor shows the errors.
    }
    this.latest.value = script ?? this.latest.peek();
    this.isStale.value = script === undefined;
  }
}

function Unit({ frame, compiler }: { frame: RunPanelProps; compiler: Compiler }) {
  const session = useMemo(() => new Session(frame, compiler.script, compiler.isStale), []);
  useLayoutEffect(() => session.start(), []);
  useShortcuts(useMemo(() => transportShortcuts(session.playback, "statement"), []));
  return (
    <div class="unit">
      <View session={session} />
      <section class="panel unit-time" aria-label={text().time}>
        <RunTransport session={session} />
        <Lanes session={session} />
      </section>
      <Details session={session} />
    </div>
  );
}

function RunTransport({ session }: { session: Session }) {
  const { marks } = text();
  const kinds = {
    input: { lane: 0, label: marks.input },
    signal: { lane: 1, label: marks.signal },
    effect: { lane: 2, label: marks.effect },
    fault: { lane: 1, label: marks.fault },
  };
  const { playback, run } = session;
  return (
    <Transport playback={playback} kinds={kinds} budget={run.value.busiest} step="statement" />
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
