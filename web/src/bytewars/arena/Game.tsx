import { Transport } from "../../shell/debugger/Transport";
import { Dialog } from "../../shell/ui/Dialog";
import { MuteButton } from "../../shell/ui/Header";
import { Panel } from "../../shell/ui/Panel";
import { text } from "../messages";
import { Budget, NextInstruction, Stack, Status, Variables } from "../panels/Machine";
import { Listing } from "../panels/Stages";
import { briefing, reference } from "../reference";
import type { Session } from "../session";
import { Arena } from "./Arena";
import { MatchPicker } from "./MatchPicker";

interface Props {
  session: Session;
}

/** The playfield among the panels. */
export function ArenaPanel({ session }: Props) {
  return (
    <Panel area="arena" title={text().panels.arena} tools={<MatchPicker session={session} />}>
      {!session.isGameOpen.value && <Arena session={session} />}
    </Panel>
  );
}

export function MatchTransport({ session, autofocus }: Props & { autofocus?: boolean }) {
  const { marks } = text();
  const kinds = {
    wave: { lane: 0, label: marks.wave },
    kill: { lane: 1, label: marks.kill },
    hit: { lane: 2, label: marks.hit },
    error: { lane: 0, label: marks.error },
  };
  return (
    <Transport
      playback={session.playback}
      kinds={kinds}
      budget={reference.value.budget}
      autofocus={autofocus}
    />
  );
}

/** The game over the page. */
export function GameDialog({ session }: Props) {
  if (!session.isGameOpen.value) return null;
  const { name, description } = briefing(session.settings.level.value);
  const tools = (
    <>
      <MatchPicker session={session} />
      <MuteButton />
    </>
  );
  return (
    <Dialog
      title={name}
      kind="game"
      tools={tools}
      onClose={() => (session.isGameOpen.value = false)}
    >
      <Arena session={session} />
      <aside>
        <p class="briefing">{description}</p>
        <div class="cockpit">
          <h3>{text().panels.machine}</h3>
          <Status session={session} />
        </div>
        <NextInstruction session={session} />
        <Budget session={session} />
        <div class="machine-body" tabIndex={0}>
          <div class="machine-columns">
            <Stack session={session} />
            <Variables session={session} />
          </div>
        </div>
        <Listing session={session} />
        <p class="briefing">{text().bulletHelp}</p>
      </aside>
      <MatchTransport session={session} autofocus />
    </Dialog>
  );
}
