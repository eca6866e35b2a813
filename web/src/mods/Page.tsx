import { useComputed } from "@preact/signals";
import { Columns2, PanelLeft, PanelRight, Save } from "lucide-preact";
import { useMemo, useRef } from "preact/hooks";
import { useShortcuts, type Shortcut } from "../shell/shortcuts";
import { listOf, oneOf, remembered } from "../shell/storage";
import { Button } from "../shell/ui/Button";
import { Menu } from "../shell/ui/Menu";
import { Tabs } from "../shell/ui/Tabs";
import { format } from "./assistance";
import { text } from "./messages";
import { CodePanel } from "./panels/Code";
import { FilesPanel, focusSearch } from "./panels/Files";
import { RunHost } from "./panels/RunHost";
import { SourcePanel } from "./panels/Source";
import { saveChoices } from "./saving";
import type { Pane, Studio } from "./studio";
import { TopBar } from "./TopBar";

const PANES = ["files", "source", "code", "run"] as const;

/** The panes that can be folded away on a wide screen. */
const FOLDS = [
  ["files", PanelLeft],
  ["code", Columns2],
  ["run", PanelRight],
] as const;

const folded = remembered("mods.folded", listOf(oneOf(PANES)), []);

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
  const beside = useRef<Pane>("run");
  const pane = studio.pane.value;
  if (pane !== "source") beside.current = pane;
  return (
    <div
      class="mods"
      data-pane={pane}
      data-beside={beside.current}
      data-folded={folded.value.join(" ")}
    >
      <TopBar title={title}>
        {saves.length > 0 && (
          <Menu icon={Save} label={text().save} caption="wide" groups={[{ items: saves }]} />
        )}
        <Folds />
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

function Folds() {
  return (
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
  );
}
