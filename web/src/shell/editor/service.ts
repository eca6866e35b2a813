import type { Span } from "../pointing";

/** An error or a warning, already in the user's language. */
export interface Problem extends Span {
  severity: "error" | "warning" | "info";
  /** The stage of the compiler that found it. */
  phase: string;
  message: string;
  hints: string[];
  line: number;
  column: number;
}

/** A word that the editor can complete and explain. */
export interface Word {
  name: string;
  /** One of CodeMirror's completion types, which picks the icon. */
  type: "keyword" | "function" | "variable" | "constant";
  /** How it is used, such as `WAIT ticks`. */
  usage: string;
  description: string;
  /** What completion inserts, as a CodeMirror snippet. */
  snippet: string;
}

/** What a language knows about the text that is in the editor now. */
export interface Analysis {
  problems: Problem[];
  /** The pieces that overlap a range, in order. Each is styled by the class `syntax-KIND`. */
  highlights: (range: Span) => (Span & { kind: string })[];
}

/** The analysis of a language whose words mean the same wherever they stand. */
export interface Vocabulary extends Analysis {
  words: () => Word[];
}
