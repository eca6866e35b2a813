import type { ReadonlySignal } from "@preact/signals";
import { Decoration, EditorView } from "@codemirror/view";
import type { Analysis } from "./service";

/** Colours the visible text by the compiler's own tokens, so there is no second grammar. */
export function highlighting(analysis: ReadonlySignal<Analysis>) {
  return EditorView.decorations.of(({ viewport }) =>
    Decoration.set(
      analysis
        .peek()
        .highlights(viewport)
        .filter(({ from, to }) => from < to)
        .map(({ from, to, kind }) => Decoration.mark({ class: `syntax-${kind}` }).range(from, to)),
    ),
  );
}
