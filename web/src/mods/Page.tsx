import { useComputed, useSignal } from "@preact/signals";
import {
  FolderOpen,
  PackageOpen,
  Files,
  PanelLeft,
  Columns2,
  PanelRight,
  Save,
} from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { chooseFiles, useDroppedFiles } from "../shell/files";
import { openAsMod } from "../shell/navigation";
import { useShortcuts, type Shortcut } from "../shell/shortcuts";
import { listOf, oneOf, remembered } from "../shell/storage";
import { Button } from "../shell/ui/Button";
import { Header } from "../shell/ui/Header";
import { Menu } from "../shell/ui/Menu";
import { Tabs } from "../shell/ui/Tabs";
import { format } from "./assistance";
import { text } from "./messages";
import { CodePanel } from "./panels/Code";
import { FilesPanel, focusSearch } from "./panels/Files";
import { RunHost } from "./panels/RunHost";
import { SourcePanel } from "./panels/Source";
import { saveChoices } from "./saving";
import type { Studio } from "./studio";

const PANES = ["files", "source", "code", "run"] as const;

/** The panes that can be folded away on a wide screen. */
const FOLDS = [
  ["files", PanelLeft],
  ["code", Columns2],
  ["run", PanelRight],
] as const;

const folded = remembered("mods.folded", listOf(oneOf(PANES)), []);

const EMBLEM = (
  <svg width="24" height="24" viewBox="0 0 32 32" aria-hidden>
    <rect width="32" height="32" rx="7" fill="#141c44" />
    <path d="M16 6l9 5-9 5-9-5z" fill="#5ee6ff" />
    <path d="M7 13l8 4.5V27l-8-4.5z" fill="#3aa0d8" />
    <path d="M25 13l-8 4.5V27l8-4.5z" fill="#c9a0ff" />
  </svg>
);

const pickFiles = () => chooseFiles({}, openAsMod);
const pickFolder = () => chooseFiles({ webkitdirectory: true }, openAsMod);

function TopBar({ title, children }: { title: string; children?: ComponentChildren }) {
  useDroppedFiles(openAsMod);
  const items = [
    { label: text().openFiles, detail: text().kindsOfFile, run: pickFiles },
    { label: text().openFolder, run: pickFolder },
  ];
  return (
    <Header title={title} emblem={EMBLEM}>
      <Menu icon={FolderOpen} label={text().open} caption="wide" groups={[{ items }]} />
      {children}
    </Header>
  );
}

function shortcutsOf(studio: Studio): Shortcut[] {
  const search = () => {
    folded.value = folded.value.filter((pane) => pane !== "files");
    studio.pane.value = "files";
    focusSearch();
  };
  return [
    { keys: ["Ctrl+S"], label: () => text().save, run: () => saveChoices(studio)[0]?.run() },
    { keys: ["Ctrl+F", "Ctrl+P"], label: () => text().search, run: search },
    { keys: ["Alt+F"], label: () => text().format, run: () => format(studio) },
  ];
}

export function Page({ title, studio }: { title: string; studio: Studio }) {
  useShortcuts(useMemo(() => shortcutsOf(studio), [studio]));
  const saves = useComputed(() => saveChoices(studio)).value;
  const tabs = PANES.map((id) => ({ id, title: text().panes[id] }));
  // Where the source is always shown, the pane beside it stays while the source is chosen.
  const beside = useSignal("run");
  const pane = studio.pane.value;
  if (pane !== "source") beside.value = pane;
  return (
    <div class="mods" data-pane={pane} data-beside={beside} data-folded={folded.value.join(" ")}>
      <TopBar title={title}>
        {saves.length > 0 && (
          <Menu icon={Save} label={text().save} caption="wide" groups={[{ items: saves }]} />
        )}
        <div class="folds">
          {FOLDS.map(([id, icon]) => {
            const others = folded.value.filter((other) => other !== id);
            const isShown = others.length === folded.value.length;
            return (
              <Button
                key={id}
                icon={icon}
                label={text().showPane(text().panes[id])}
                aria-pressed={isShown}
                onClick={() => (folded.value = isShown ? [...others, id] : others)}
              />
            );
          })}
        </div>
      </TopBar>
      <main>
        <Tabs label={text().panesLabel} tabs={tabs} selected={studio.pane} />
        <FilesPanel studio={studio} />
        <SourcePanel studio={studio} save={saves[0]} />
        <CodePanel studio={studio} />
        <RunHost studio={studio} />
      </main>
    </div>
  );
}

/** What stands on the page until the user has opened something. */
export function Welcome({ title, isOpening }: { title: string; isOpening: boolean }) {
  return (
    <div class="mods">
      <TopBar title={title} />
      <section class="panel mod-welcome" aria-busy={isOpening}>
        <PackageOpen size={56} strokeWidth={1.2} aria-hidden />
        <h2>{isOpening ? text().opening : text().dropHere}</h2>
        <p>{text().kindsOfFile}</p>
        <div>
          <Button
            icon={Files}
            label={text().openFiles}
            caption="always"
            primary
            onClick={pickFiles}
          />
          <Button
            icon={FolderOpen}
            label={text().openFolder}
            caption="always"
            onClick={pickFolder}
          />
        </div>
        <p>{text().staysHere}</p>
      </section>
    </div>
  );
}
