// Completion, hover text and error underlines.

import {
  autocompletion,
  snippetCompletion,
  type CompletionContext,
} from "@codemirror/autocomplete";
import { setDiagnostics } from "@codemirror/lint";
import { hoverTooltip, type EditorView } from "@codemirror/view";
import type { ReadonlySignal } from "@preact/signals";
import { h, render } from "preact";
import { Prose } from "../ui/Prose";
import type { Analysis, Problem, Vocabulary } from "./service";

/** A tooltip's text, in which `backticks` mark code. */
export function prose(sentence: string): HTMLElement {
  const element = document.createElement("div");
  element.className = "editor-note";
  render(h(Prose, { children: sentence }), element);
  return element;
}

function isInComment(analysis: Analysis, position: number): boolean {
  return analysis
    .highlights({ from: position - 1, to: position })
    .some(({ kind }) => kind === "comment");
}

export function completion(analysis: ReadonlySignal<Vocabulary>) {
  const complete = (context: CompletionContext) => {
    const typed = context.matchBefore(/\w+/);
    if (typed ? /^\d/.test(typed.text) : !context.explicit) return null;
    if (isInComment(analysis.peek(), context.pos)) return null;
    const words = analysis.peek().words();
    // With a whole word typed, Enter must start a new line and not accept a longer word.
    if (!context.explicit && words.some(({ name }) => name === typed?.text)) return null;
    const options = words.map(({ name, type, usage, description, snippet }) =>
      snippetCompletion(snippet, {
        label: name,
        type,
        detail: usage.slice(name.length),
        info: () => prose(description),
      }),
    );
    return { from: typed?.from ?? context.pos, options };
  };
  return autocompletion({ override: [complete] });
}

export function hoverHelp(analysis: ReadonlySignal<Vocabulary>) {
  return hoverTooltip(({ state }, position) => {
    const range = state.wordAt(position);
    if (!range || isInComment(analysis.peek(), range.to)) return null;
    const name = state.sliceDoc(range.from, range.to);
    const word = analysis
      .peek()
      .words()
      .find((known) => known.name === name);
    if (!word) return null;
    const create = () => ({ dom: prose(`\`${word.usage}\` ${word.description}`) });
    return { pos: range.from, end: range.to, above: true, create };
  });
}

export function underlineProblems(view: EditorView, problems: readonly Problem[]): void {
  const diagnostics = problems.map(({ from, to, severity, message, hints }) => ({
    from,
    to,
    severity,
    message,
    renderMessage: () => prose([message, ...hints].join("\n")),
  }));
  view.dispatch(setDiagnostics(view.state, diagnostics));
}
