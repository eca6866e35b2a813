// Which workspace is on the page. Each keeps its state while another is shown.

import { signal } from "@preact/signals";
import type { ComponentType } from "preact";
import type { Dropped } from "./files";

/** One part of the workbench. Its code is fetched only when it is opened. */
export interface Workspace {
  /** Its name in links. */
  id: string;
  /** Its entry in the menu of workspaces. */
  label: () => { label: string; detail: string };
  load: () => Promise<ComponentType>;
}

/** The workspace that opens the user's own files. */
export const OWN_MOD = "mod";

export const workspaces = signal<readonly Workspace[]>([]);

/** What the user dropped or chose, until the workspace of mods takes it. */
export const waitingFiles = signal<Dropped[] | undefined>(undefined);

export function openWorkspace(id: string): void {
  location.hash = id;
}

export function openAsMod(dropped: Dropped[]): void {
  waitingFiles.value = dropped;
  openWorkspace(OWN_MOD);
}

/** Whether `opsmith serve` was given a path. It says so in a header, which saves asking it. */
export function isModServed(): boolean {
  const [page] = performance.getEntriesByType("navigation") as {
    serverTiming?: { name: string }[];
  }[];
  return page?.serverTiming?.some(({ name }) => name === "mod") ?? false;
}
