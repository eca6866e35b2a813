import { computed, effect, signal } from "@preact/signals";
import type { Analysis, Problem } from "../shell/editor/service";
import { owned } from "../shell/signals";
import type { Finding } from "./core";
import type { Studio } from "./studio";

/** The pause in typing after which the text is linted and listed, so that a run need not wait. */
const SETTLE_MILLISECONDS = 150;

/** The phase of the problems that a run panel reports, and lists itself. */
export const RUN_PHASE = "run";

/** What opsmith knows about the file in the editor. */
export class Insight {
  /** The latest revision that was left alone for a moment. */
  readonly settled = signal(0);
  readonly stop: () => void;

  constructor(private readonly studio: Studio) {
    this.stop = effect(() => {
      const revision = studio.revision.value;
      const timer = setTimeout(() => (this.settled.value = revision), SETTLE_MILLISECONDS);
      return () => clearTimeout(timer);
    });
  }

  /** The findings in the shown file, and the text that their positions belong to. */
  readonly lint = computed((): { text?: string; findings: Finding[] } => {
    const sheet = this.onceSettled(this.studio.shown.value);
    if (!sheet) return { findings: [] };
    return { text: sheet.text.peek(), findings: this.studio.mod.findings(sheet.path) };
  });

  /** The shown script, or the running one while a header or another file is shown. */
  readonly listed = computed(() => {
    const { shown, running } = this.studio;
    return shown.value?.facts.isScript ? shown.value : running.value;
  });

  /** Nothing if the script does not compile. */
  readonly listing = owned(() => {
    const sheet = this.onceSettled(this.listed.value);
    return sheet && this.studio.mod.listing(sheet.path, this.studio.shown.value?.path);
  });

  /** What the run has met in the shown file. */
  private readonly faults = computed((): Problem[] =>
    this.studio.faults.value.flatMap(({ file, ...fault }) => {
      const sheet = this.studio.shown.value;
      const span = sheet === this.studio.sheetNamed(file) && sheet?.spanOfLine(fault.line);
      return span ? { ...fault, ...span, column: 1, phase: RUN_PHASE } : [];
    }),
  );

  readonly analysis = computed((): Analysis => {
    const sheet = this.studio.shown.value;
    const { lint, faults } = this;
    return {
      // Colouring takes this on every key, and must not wait for the findings.
      get problems() {
        const found = lint.value.findings.map((finding) => ({ ...finding, phase: finding.code }));
        return [...found, ...faults.value];
      },
      highlights: ({ from, to }) =>
        sheet ? this.studio.mod.highlights(sheet.path, Math.max(from, 0), to) : [],
    };
  });

  /** Gives `value`, and makes the caller's signal depend on the settled revision. */
  private onceSettled<T>(value: T): T | undefined {
    return this.settled.value >= 0 ? value : undefined;
  }
}
