// The workspaces that show a mod: one for each example, and one for the user's own files.

import { signal } from "@preact/signals";
import type { ComponentType } from "preact";
import { isModServed, waitingFiles } from "../shell/navigation";
import { reportFailure } from "../shell/ui/Notices";
import { loadCore } from "./core";
import { EXAMPLES, exampleStore } from "./examples";
import { text } from "./messages";
import { Page, Welcome } from "./Page";
import { droppedStore } from "./stores/dropped";
import { ServedStore } from "./stores/served";
import type { Store } from "./stores/store";
import { Studio } from "./studio";
import "./styles/layout.css";
import "./styles/panels.css";

const studios = new Set<Studio>();

addEventListener("beforeunload", (event) => {
  if ([...studios].some(({ unsaved }) => unsaved.value.length > 0)) event.preventDefault();
});

async function start(store: Promise<Store>, first?: string): Promise<Studio> {
  const [ready] = await Promise.all([store, loadCore()]);
  const studio = await Studio.open(ready, first);
  studios.add(studio);
  return studio;
}

export async function loadExample(
  id: keyof typeof EXAMPLES,
  title: () => string,
): Promise<ComponentType> {
  const { folder, first } = EXAMPLES[id];
  const studio = await start(exampleStore(folder), first);
  return () => <Page title={title()} studio={studio} />;
}

export async function loadOwnMod(title: () => string): Promise<ComponentType> {
  const own = signal<{ studio: Studio; key: number } | undefined>(undefined);
  const isOpening = signal(false);

  const replace = async (store: Promise<Store>) => {
    isOpening.value = true;
    try {
      const studio = await start(store);
      const before = own.value;
      const lost = before?.studio.unsaved.value.map(({ path }) => path) ?? [];
      const isKept = lost.length > 0 && !confirm(text().discardEdits(lost.join("\n")));
      if (!isKept) own.value = { studio, key: (before?.key ?? 0) + 1 };
      const closed = isKept ? studio : before?.studio;
      if (closed && studios.delete(closed)) closed.close();
    } catch (error) {
      reportFailure(error);
    }
    isOpening.value = false;
  };

  if (isModServed() && !waitingFiles.value) await replace(ServedStore.open());
  waitingFiles.subscribe((dropped) => {
    if (!dropped) return;
    waitingFiles.value = undefined;
    void replace(droppedStore(dropped));
  });
  // The first drop need not wait for the module.
  loadCore().catch(reportFailure);
  return () =>
    own.value ? (
      <Page key={own.value.key} title={title()} studio={own.value.studio} />
    ) : (
      <Welcome title={title()} isOpening={isOpening.value} />
    );
}
