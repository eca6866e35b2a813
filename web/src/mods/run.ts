// What the frame gives a language's run panel.

import type { ReadonlySignal } from "@preact/signals";
import type { OpenMod } from "./core";

/** A script of the mod, in whichever form the user opened it. */
export interface Script {
  /** The file in the tree. */
  path: string;
  /** The name of its source, which differs if the file is a binary. */
  sourcePath: string;
  language: "bos" | "torque" | "bmcl";
}

export interface Place {
  /** The name that the compiler or the machine gives the source: a path in the mod. */
  file: string;
  /** Counted from 1. */
  line: number;
}

/** Where a machine stands. */
export interface Present extends Place {
  /** The next instruction: a word of a COB file's code, or an index into a DSO file's. */
  address?: number;
}

/** An error or a warning that a run has met. */
export interface RunFault extends Place {
  severity: "error" | "warning";
  message: string;
  hints: string[];
}

export interface RunPanelProps {
  mod: OpenMod;
  /** What to run. The panel is mounted afresh for another script. */
  script: Script;
  /** Changes with every edit of any file, once `mod` has it. */
  revision: ReadonlySignal<number>;
  /** Changes when a file is added, or one that is no script or header is edited. */
  filesRevision: ReadonlySignal<number>;
  /** Those of all files. They follow edits. */
  breakpoints: ReadonlySignal<readonly Place[]>;
  /** Marks a line. `reveal` scrolls to it, in another file if need be; `script` stays. */
  showPresent: (place: Present | undefined, reveal?: boolean) => void;
  /** Underlines lines in the editor, in place of those given before. */
  showFaults: (faults: readonly RunFault[]) => void;
  /** Puts the text cursor on a line. */
  goTo: (place: Place) => void;
}
