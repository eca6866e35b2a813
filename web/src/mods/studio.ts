import { batch, computed, signal, untracked } from "@preact/signals";
import { Editor } from "../shell/editor/editor";
import { steady } from "../shell/signals";
import { reportFailure } from "../shell/ui/Notices";
import { assistance } from "./assistance";
import { isArchive, OpenMod } from "./core";
import { Insight } from "./insight";
import { text } from "./messages";
import type { Place, Present, RunFault } from "./run";
import { Sheet } from "./sheet";
import type { Store } from "./stores/store";

/** The parts of the page, of which a narrow screen shows one or two. */
export type Pane = "files" | "source" | "code" | "run";

/** All the state of one open mod: its files, the edits to them, and what is on screen. */
export class Studio {
  readonly paths = signal<readonly string[]>([]);
  readonly revision = signal(0);
  readonly filesRevision = signal(0);
  readonly pane = signal<Pane>("source");

  /** Every file that has been opened, by path. */
  readonly sheets = signal<ReadonlyMap<string, Sheet>>(new Map());
  /** What is in the editor. */
  readonly shown = signal<Sheet | undefined>(undefined);
  /** The file that stands in place of the editor because it cannot be shown, and why not. */
  readonly refused = signal<{ path: string; cause: string } | undefined>(undefined);
  /** The script that runs: the last one that the user opened. */
  readonly running = signal<Sheet | undefined>(undefined);
  readonly present = signal<Present | undefined>(undefined);
  readonly faults = signal<readonly RunFault[]>([]);
  readonly unsaved = computed(() =>
    [...this.sheets.value.values()].filter(({ isUnsaved }) => isUnsaved.value),
  );

  readonly breakpoints = steady(() =>
    [...this.sheets.value.values()]
      .filter((sheet) => sheet === this.sheetNamed(sheet.facts.sourcePath))
      .flatMap(({ facts, breakpointLines }) =>
        breakpointLines.value.map((line) => ({ file: facts.sourcePath, line })),
      ),
  );

  readonly insight: Insight;
  readonly editor: Editor;
  private readonly shownBreakpoints = signal<readonly number[]>([]);

  private constructor(
    readonly store: Store,
    readonly mod: OpenMod,
  ) {
    this.paths.value = mod.paths();
    this.insight = new Insight(this);
    this.editor = this.makeEditor();
    this.shownBreakpoints.subscribe((lines) => {
      const sheet = this.shown.peek();
      if (sheet) sheet.breakpointLines.value = lines;
    });
  }

  /** Opens a mod on the file `first`, or else on its first script. */
  static async open(store: Store, first?: string): Promise<Studio> {
    await store.prefetch(store.paths().filter(isArchive));
    const mod = new OpenMod(store, store.paths());
    const problems = [...store.problems, ...mod.archiveProblems()].slice(0, 5).join("\n");
    const studio = new Studio(store, mod);
    if (studio.paths.value.length === 0) {
      studio.close();
      throw new Error(problems || text().noFiles);
    }
    if (problems) reportFailure(problems);
    await store.prefetch(studio.mod.sharedFiles());
    const path = first ?? studio.mod.firstFile();
    if (path === undefined) studio.pane.value = "files";
    else studio.openFile(path);
    return studio;
  }

  close(): void {
    this.editor.destroy();
    this.insight.stop();
  }

  /** Shows a file, and runs it if it is a script. With a line, puts the text cursor there. */
  openFile(path: string, line?: number): void {
    batch(() => {
      const sheet = this.show(path);
      if (sheet?.script && sheet !== this.running.value) {
        this.running.value = sheet;
        this.present.value = undefined;
      }
      this.pane.value = "source";
    });
    if (line !== undefined) this.select(line);
  }

  readonly goTo = ({ file, line }: Place): void => {
    this.pane.value = "source";
    if (this.showSource(file)) this.select(line);
  };

  readonly showPresent = (place: Present | undefined, reveal = false): void => {
    if (JSON.stringify(place) !== JSON.stringify(this.present.peek())) this.present.value = place;
    const span = place && reveal && this.showSource(place.file)?.spanOfLine(place.line);
    if (span) queueMicrotask(() => this.editor.reveal(span));
  };

  readonly showFaults = (faults: readonly RunFault[]): void => {
    this.faults.value = faults;
  };

  /** Takes note of a saved file. Whatever else was opened from that path is out of date. */
  noteSaved(path: string, bytes: Uint8Array, from: Sheet): void {
    const other = this.sheets.value.get(path);
    this.mod.noteSaved(path, bytes);
    batch(() => {
      if (other && other !== from && !other.isUnsaved.value) this.forget(other);
      if (!this.paths.value.includes(path)) {
        this.paths.value = this.mod.paths();
        this.filesRevision.value++;
      }
      this.revision.value++;
    });
  }

  /** Moves the work on a decompiled binary to the source that it has been saved as. */
  continueIn(path: string, decompiled: Sheet): void {
    batch(() => {
      this.forget(decompiled);
      this.openFile(path);
      this.shownBreakpoints.value = decompiled.breakpointLines.value;
      if (decompiled.isUnsaved.value) this.edit(decompiled.text.value);
    });
  }

  private forget(sheet: Sheet): void {
    this.mod.close(sheet.path);
    batch(() => {
      this.sheets.value = new Map([...this.sheets.value].filter(([, open]) => open !== sheet));
      if (this.running.value === sheet) this.running.value = undefined;
      if (this.shown.value === sheet) this.shown.value = undefined;
    });
  }

  /** A binary and its source have the same name to a machine; it means the one that runs. */
  sheetNamed(file: string): Sheet | undefined {
    const sheets = this.sheets.value;
    const candidates = [this.running.value, sheets.get(file), ...sheets.values()];
    return candidates.find((sheet) => sheet?.facts.sourcePath === file);
  }

  private showSource(file: string): Sheet | undefined {
    return untracked(() => {
      const path = this.sheetNamed(file)?.path ?? this.mod.fileOfSource(file);
      return path === undefined ? undefined : this.show(path);
    });
  }

  private show(path: string): Sheet | undefined {
    return batch(() => {
      try {
        const sheet = this.sheets.value.get(path) ?? this.load(path);
        this.shown.value = sheet;
        this.shownBreakpoints.value = sheet.breakpointLines.value;
        this.refused.value = undefined;
      } catch (error) {
        this.shown.value = undefined;
        this.refused.value = { path, cause: error instanceof Error ? error.message : "" };
      }
      return this.shown.value;
    });
  }

  private load(path: string): Sheet {
    const sheet = new Sheet(path, this.mod.open(path));
    this.sheets.value = new Map([...this.sheets.value, [path, sheet]]);
    return sheet;
  }

  private select(line: number): void {
    const span = this.shown.peek()?.spanOfLine(line);
    // By the next frame the editor has the file, and is on screen.
    if (span)
      requestAnimationFrame(() => this.editor.select({ from: span.from, to: span.from }, "center"));
  }

  private edit(source: string): void {
    const sheet = this.shown.peek();
    if (!sheet) return;
    batch(() => {
      sheet.text.value = source;
      this.mod.edit(sheet.path, source);
      this.revision.value++;
      if (!sheet.facts.language) this.filesRevision.value++;
    });
  }

  private makeEditor(): Editor {
    const current = computed(() => {
      const sheet = this.shown.value;
      return { name: sheet?.path ?? "", source: sheet?.text.value ?? "" };
    });
    const present = computed(() => {
      const [place, sheet] = [this.present.value, this.shown.value];
      const isHere = place && sheet === this.sheetNamed(place.file);
      return isHere ? sheet?.spanOfLine(place.line) : undefined;
    });
    return new Editor({
      documents: { current, edit: (source) => this.edit(source) },
      analysis: this.insight.analysis,
      spansAt: (position) => {
        const { number } = this.editor.view.state.doc.lineAt(position);
        const span = this.shown.peek()?.spanOfLine(number);
        const hasCode = this.insight.listing.peek()?.rowOfLine(number) !== undefined;
        return span && hasCode ? [span] : [];
      },
      breakpointLines: this.shownBreakpoints,
      present,
      trail: signal([]),
      assistance: () => assistance(this),
    });
  }
}
