import { useComputed } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { JumpArrows } from "../../shell/debugger/JumpArrows";
import { text as shellText } from "../../shell/messages";
import { LinkedList } from "../../shell/ui/LinkedList";
import { Panel } from "../../shell/ui/Panel";
import { Stage, type Row } from "../core";
import { text } from "../messages";
import type { Session } from "../session";

/** Deeper nodes are drawn at this depth, so that their labels stay in view. */
const MAX_DRAWN_DEPTH = 14;

export function formatAddress(address: number): string {
  return String(address).padStart(4, "0");
}

function labelled({ label, detail, style }: Row) {
  return (
    <>
      <span class={`main syntax-${style}`}>{label}</span>
      <span class="aside">{detail}</span>
    </>
  );
}

function indented({ label, detail, style, depth }: Row) {
  return (
    <>
      <span class="branches" style={{ "--depth": Math.min(depth, MAX_DRAWN_DEPTH) }} />
      <span class="main">
        <span class={`syntax-${style}`}>{label}</span> {detail}
      </span>
    </>
  );
}

const PLAIN_STAGES = {
  tokens: { stage: Stage.Tokens, number: 1, draw: labelled },
  tree: { stage: Stage.Tree, number: 2, draw: indented },
  symbols: { stage: Stage.Symbols, number: 3, draw: labelled },
};

export function StagePanel({ session, id }: { session: Session; id: keyof typeof PLAIN_STAGES }) {
  const { stage, number, draw } = PLAIN_STAGES[id];
  const source = session.program.value.stage(stage);
  const title = text().panels[id];
  const present = useComputed(() => {
    const span = stage === Stage.Tree && session.isFollowed.value && session.present.value;
    return span ? session.program.value.stage(stage).spans.around(span).at(-1) : undefined;
  }).value;
  return (
    <Panel area={id} title={title} step={number} tools={<span class="note">{source.length}</span>}>
      <LinkedList
        label={title}
        source={source}
        draw={draw}
        empty={text().emptyPanels[id]}
        present={present}
        follow
      />
    </Panel>
  );
}

export function BytecodePanel({ session }: { session: Session }) {
  const { optimize } = session.settings;
  const toggle = (
    <label>
      <input
        type="checkbox"
        checked={optimize.value}
        onChange={() => (optimize.value = !optimize.value)}
      />
      {text().optimize}
    </label>
  );
  return (
    <Panel area="bytecode" title={text().panels.bytecode} step={4} tools={toggle}>
      <Listing session={session} />
      {optimize.value && <Changes session={session} />}
    </Panel>
  );
}

export function Listing({ session }: { session: Session }) {
  const program = session.program.value;
  const jumps = useMemo(() => program.jumps(), [program]);
  const present = session.nextAddress.value;
  const trail = session.trail.value;
  const counts = session.counts.value;
  const stops = session.breakpoints.addresses.value;
  const follow = session.isFollowed.value;
  const toggle = (address: number) => session.breakpoints.toggleAddress(address);

  const draw = ({ label, detail, style }: Row, address: number) => (
    <>
      <span
        class={`gutter${stops.has(address) ? " breakpoint" : ""}${trail.has(address) ? " trail" : ""}`}
        title={shellText().toggleBreakpoint}
        onClick={() => toggle(address)}
      />
      <span class="address">{formatAddress(address)}</span>
      <span class="main">
        <span class={`syntax-${style}`}>{label}</span> {detail}
      </span>
      {counts && (
        <span class="aside" title={text().timesRun(counts[address] ?? 0)}>
          ×{abbreviated(counts[address] ?? 0)}
        </span>
      )}
    </>
  );
  return (
    <LinkedList
      label={text().panels.bytecode}
      source={program.stage(Stage.Bytecode)}
      draw={draw}
      empty={text().emptyPanels.bytecode}
      present={present}
      follow={follow}
      onActivate={toggle}
      backdrop={(first, count) => <JumpArrows {...{ jumps, first, count, present }} />}
    />
  );
}

function abbreviated(count: number): string {
  return count < 10_000 ? String(count) : `${Math.round(count / 1000)}k`;
}

function Changes({ session }: { session: Session }) {
  const program = session.program.value;
  if (!program.succeeded) return null;
  const draw = ({ label, detail }: Row) => (
    <>
      <span class="address">{detail}</span>
      <span class="main" title={label}>
        {label}
      </span>
    </>
  );
  const summary = text().optimized(session.plainProgram.value.lines.length, program.lines.length);
  return (
    <div class="changes">
      <h3>{summary}</h3>
      <LinkedList
        label={summary}
        source={program.stage(Stage.Changes)}
        draw={draw}
        empty={text().noChanges}
      />
    </div>
  );
}
