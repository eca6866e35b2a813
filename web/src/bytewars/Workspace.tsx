import { useSignal, type Signal } from "@preact/signals";
import { Gamepad2, Play } from "lucide-preact";
import type { ComponentType } from "preact";
import { useCallback, useEffect, useMemo } from "preact/hooks";
import { transportShortcuts } from "../shell/debugger/Transport";
import { EditorPane } from "../shell/editor/EditorPane";
import { useDroppedFiles } from "../shell/files";
import { useShortcuts, type Shortcut } from "../shell/shortcuts";
import { Button } from "../shell/ui/Button";
import { DocumentPicker } from "../shell/ui/DocumentPicker";
import { Panel } from "../shell/ui/Panel";
import { Tabs } from "../shell/ui/Tabs";
import { ArenaPanel, GameDialog, MatchTransport } from "./arena/Game";
import { loadCore } from "./core";
import { EXAMPLES } from "./examples";
import { Course } from "./lessons/course";
import { LessonCard } from "./lessons/LessonCard";
import { text } from "./messages";
import { MachinePanel } from "./panels/Machine";
import { BytecodePanel, StagePanel } from "./panels/Stages";
import { Session } from "./session";
import { TopBar } from "./TopBar";
import { openDropped, openLink, save } from "./transfer";
import "./styles/layout.css";
import "./styles/panels.css";
import "./styles/game.css";

/** The panels that share one place, behind tabs, on a narrow screen. */
const TABS = ["tokens", "tree", "symbols", "bytecode", "machine"] as const;

/** Starts the core, restores the user's work, and gives the page. */
export async function load(): Promise<ComponentType> {
  await loadCore();
  const session = new Session();
  await openLink(session);
  addEventListener("hashchange", () => void openLink(session));
  const course = new Course(session);
  return () => <Workspace session={session} course={course} />;
}

function shortcutsOf(session: Session, isHelpOpen: Signal<boolean>): Shortcut[] {
  return [
    { keys: ["Ctrl+Enter"], label: () => text().run, run: () => session.run() },
    { keys: ["G"], label: () => text().showGame, run: () => (session.isGameOpen.value = true) },
    { keys: ["Ctrl+S"], label: () => text().save.bwl, run: () => save(session, "bwl") },
    ...transportShortcuts(session.playback),
    { keys: ["?", "F1"], label: () => text().reference, run: () => (isHelpOpen.value = true) },
  ];
}

function Workspace({ session, course }: { session: Session; course: Course }) {
  const tab = useSignal<(typeof TABS)[number]>("bytecode");
  const isHelpOpen = useSignal(false);
  const shortcuts = useMemo(() => shortcutsOf(session, isHelpOpen), [session]);
  useShortcuts(shortcuts);
  useDroppedFiles(useCallback((arrivals) => openDropped(session, arrivals), [session]));
  useEffect(() => () => session.leave(), [session]);
  const tabs = TABS.map((id) => ({ id, title: text().panels[id] }));
  return (
    <div
      class="bytewars"
      data-tab={tab}
      data-game-open={session.isGameOpen}
      data-in-step={session.isInStep}
    >
      <TopBar {...{ session, course, shortcuts, isHelpOpen }} />
      <main>
        <div class="writing">
          <LessonCard course={course} />
          <SourcePanel session={session} />
        </div>
        <Tabs label={text().stages} tabs={tabs} selected={tab} />
        <StagePanel session={session} id="tokens" />
        <StagePanel session={session} id="tree" />
        <StagePanel session={session} id="symbols" />
        <BytecodePanel session={session} />
        <ArenaPanel session={session} />
        <MachinePanel session={session} />
        <div class="floating">
          <Button
            icon={Gamepad2}
            label={text().showGame}
            primary
            onClick={() => (session.isGameOpen.value = true)}
          />
        </div>
      </main>
      <MatchTransport session={session} />
      <GameDialog session={session} />
    </div>
  );
}

function SourcePanel({ session }: { session: Session }) {
  const { documents } = session;
  const examples = {
    heading: text().examples,
    items: EXAMPLES.map((example) => ({
      label: example.name,
      run: () => documents.preview(example),
    })),
  };
  const create = () => documents.preview({ name: text().untitled, source: "" });
  const tools = (
    <>
      <DocumentPicker
        documents={documents}
        examples={examples}
        actions={[{ label: text().newProgram, run: create }]}
      />
      <Button
        icon={Play}
        label={text().run}
        caption="always"
        shortcut="Ctrl+Enter"
        primary
        onClick={() => session.run()}
      />
    </>
  );
  return (
    <Panel area="source" title={text().panels.source} tools={tools}>
      <EditorPane editor={session.editor} analysis={session.program} />
    </Panel>
  );
}
