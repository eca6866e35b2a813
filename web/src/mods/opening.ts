// Opens mods, and sees that no edit to one is dropped unasked.

import { signal } from "@preact/signals";
import { openWorkspace, OWN_MOD } from "../shell/navigation";
import { reportFailure } from "../shell/ui/Notices";
import { loadCore } from "./core";
import { text } from "./messages";
import { ServedStore } from "./stores/served";
import type { Store } from "./stores/store";
import { Studio } from "./studio";

const studios = new Set<Studio>();

addEventListener("beforeunload", (event) => {
  if ([...studios].some(({ unsaved }) => unsaved.value.length > 0)) event.preventDefault();
});

/** The user's own mod, as against the examples. */
export const ownMod = signal<Studio | undefined>(undefined);
export const isOpening = signal(false);

export async function startStudio(store: Promise<Store>, first?: string): Promise<Studio> {
  const [ready] = await Promise.all([store, loadCore()]);
  const studio = await Studio.open(ready, first);
  studios.add(studio);
  return studio;
}

/** The mod that is open stays, unless the new one opens and the user gives up any edits. */
export async function replaceOwnMod(store: Promise<Store>): Promise<void> {
  isOpening.value = true;
  try {
    const studio = await startStudio(store);
    const before = ownMod.value;
    const lost = before?.unsaved.value.map(({ path }) => path) ?? [];
    const isKept = lost.length > 0 && !confirm(text().discardEdits(lost.join("\n")));
    if (!isKept) ownMod.value = studio;
    const closed = isKept ? studio : before;
    if (closed && studios.delete(closed)) closed.close();
  } catch (error) {
    reportFailure(error);
  }
  isOpening.value = false;
}

/** Reads the mod of `opsmith serve PATH` afresh. */
export function openServed(): void {
  void replaceOwnMod(ServedStore.open());
  openWorkspace(OWN_MOD);
}
