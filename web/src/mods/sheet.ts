import { computed, signal } from "@preact/signals";
import type { Span } from "../shell/pointing";
import type { Opened } from "./core";
import type { Script } from "./run";

/** A file of the mod as text in the editor: its own, or what it decompiles to. */
export class Sheet {
  readonly text;
  /** The text that is safe in some file. */
  readonly savedText;
  readonly isUnsaved = computed(() => this.text.value !== this.savedText.value);
  readonly breakpointLines = signal<readonly number[]>([]);
  /** What a run panel is given; nothing for a file that does not run. */
  readonly script: Script | undefined;

  private readonly lineStarts = computed(() => [
    0,
    ...Array.from(this.text.value.matchAll(/\n/g), ({ index }) => index + 1),
  ]);

  constructor(
    readonly path: string,
    readonly facts: Opened,
  ) {
    this.text = signal(facts.text);
    this.savedText = signal(facts.text);
    const { language, sourcePath, isScript } = facts;
    const runs = language === "bos" || language === "torque" || language === "bmcl";
    this.script = runs && isScript ? { path, sourcePath, language } : undefined;
  }

  /** A line, counted from 1, without its indentation. */
  spanOfLine(line: number): Span | undefined {
    const [start, next] = this.lineStarts.value.slice(Math.max(line - 1, 0), line + 1);
    if (start === undefined) return undefined;
    const whole = this.text.value.slice(start, next);
    const from = start + Math.max(whole.search(/\S/), 0);
    return { from, to: from + whole.trim().length };
  }
}
