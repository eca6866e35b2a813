import { Decoration, ViewPlugin, type EditorView, type ViewUpdate } from "@codemirror/view";
import type { ReadonlySignal } from "@preact/signals";
import type { Analysis } from "./service";

/** Colours the visible text by the compiler's own tokens, so there is no second grammar. */
export function highlighting(analysis: ReadonlySignal<Analysis>) {
  const colour = ({ viewport }: EditorView) =>
    Decoration.set(
      analysis
        .peek()
        .highlights(viewport)
        .map(({ from, to, kind }) => Decoration.mark({ class: `syntax-${kind}` }).range(from, to)),
    );
  return ViewPlugin.define(
    (view) => ({
      decorations: colour(view),
      update({ docChanged, viewportChanged }: ViewUpdate) {
        if (docChanged || viewportChanged) this.decorations = colour(view);
      },
    }),
    { decorations: ({ decorations }) => decorations },
  );
}
