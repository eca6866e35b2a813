import { jumpsOf, type Jump } from "../shell/debugger/JumpArrows";
import type { Problem, Vocabulary, Word } from "../shell/editor/service";
import type { Language } from "../shell/language";
import { RowSpans, type Span } from "../shell/pointing";
import type { RowSource } from "../shell/ui/LinkedList";
import { Compilation, Stage, type Row } from "./core";
import { text } from "./messages";
import { reference } from "./reference";

/** One compilation of the editor's text, in the shapes that the shell's editor and panels take. */
export class Program implements Vocabulary {
  readonly compilation: Compilation;
  readonly succeeded: boolean;
  readonly problems: Problem[];
  readonly symbolNames: string[];
  /** The source line of each instruction. */
  readonly lines: Uint32Array;

  private readonly stages = new Map<Stage, RowSource<Row>>();

  constructor(
    readonly source: string,
    optimize: boolean,
    language: Language,
  ) {
    this.compilation = new Compilation(source, optimize, language);
    this.succeeded = this.compilation.succeeded;
    this.problems = this.compilation.problems();
    this.symbolNames = this.compilation.symbolNames();
    this.lines = this.compilation.lines();
  }

  free(): void {
    this.compilation.free();
  }

  stage(stage: Stage): RowSource<Row> {
    const rows = this.stages.get(stage) ?? {
      length: this.compilation.length(stage),
      spans: new RowSpans(this.compilation.spans(stage)),
      rows: (first, count) => this.compilation.rows(stage, first, count),
    };
    this.stages.set(stage, rows);
    return rows;
  }

  highlights({ from, to }: Span) {
    return this.compilation.highlights(Math.max(from, 0), to);
  }

  words(): Word[] {
    const known = reference.value.words;
    // A name that is still being typed is no symbol yet, since it has never been set.
    const own = this.symbolNames.filter((name) => !known.some((word) => word.name === name));
    const description = text().ownVariable;
    const variable = (name: string): Word => ({
      name,
      type: "variable",
      usage: name,
      description,
      snippet: name,
    });
    return [...known, ...own.map(variable)];
  }

  /** The token at a position, or for a keyword or an operator, the whole node that it makes. */
  spansAt(position: number): Span[] {
    const touching = this.highlights({ from: position - 1, to: position + 1 });
    const token = touching.findLast(({ kind }) => kind !== "punctuation") ?? touching.at(-1);
    if (!token) return [];
    if (token.kind === "comment") return [token];
    const { spans } = this.stage(Stage.Tree);
    const node = spans.around(token).at(-1);
    return node === undefined || node === 0 ? [token] : spans.of(node);
  }

  spanOf(address: number): Span | undefined {
    return this.stage(Stage.Bytecode).spans.of(address)[0];
  }

  /** The first instruction of a line, or of the next line that has one. */
  addressOf(line: number): number | undefined {
    const nearest = this.lines.reduce(
      (best, at) => (at >= line && at < best ? at : best),
      Infinity,
    );
    return nearest === Infinity ? undefined : this.lines.indexOf(nearest);
  }

  jumps(): Jump[] {
    return jumpsOf(this.compilation.jumps());
  }
}

export function compiles(source: string): boolean {
  const program = new Program(source, false, "en");
  program.free();
  return program.succeeded;
}
