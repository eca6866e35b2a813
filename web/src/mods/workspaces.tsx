// The workspaces that show a mod: one for each example, and one for the user's own files.

import type { ComponentType } from "preact";
import { useErrorBoundary } from "preact/hooks";
import { isModServed, waitingFiles } from "../shell/navigation";
import { reportFailure } from "../shell/ui/Notices";
import { loadCore } from "./core";
import { EXAMPLES, exampleStore } from "./examples";
import { isOpening, ownMod, replaceOwnMod, startStudio } from "./opening";
import { Page } from "./Page";
import { Rescue, Welcome } from "./Placeholders";
import { droppedStore } from "./stores/dropped";
import { ServedStore } from "./stores/served";
import type { Studio } from "./studio";
import "./styles/layout.css";
import "./styles/panels.css";

/** The page, or if it breaks, a way to take the unsaved texts out. */
function Guarded(props: { title: string; studio: Studio }) {
  const [failure] = useErrorBoundary((error) => console.error(error)) as [unknown, unknown];
  return failure ? <Rescue {...props} failure={failure} /> : <Page {...props} />;
}

export async function loadExample(
  id: keyof typeof EXAMPLES,
  title: () => string,
): Promise<ComponentType> {
  const { folder, first } = EXAMPLES[id];
  const studio = await startStudio(exampleStore(folder), first);
  return () => <Guarded title={title()} studio={studio} />;
}

export async function loadOwnMod(title: () => string): Promise<ComponentType> {
  // The first drop need not wait for the module.
  loadCore().catch(reportFailure);
  waitingFiles.subscribe((dropped) => {
    if (!dropped) return;
    waitingFiles.value = undefined;
    void replaceOwnMod(droppedStore(dropped));
  });
  if (isModServed() && !isOpening.value && !ownMod.value) await replaceOwnMod(ServedStore.open());
  return () =>
    ownMod.value ? (
      <Guarded key={ownMod.value} title={title()} studio={ownMod.value} />
    ) : (
      <Welcome title={title()} />
    );
}
