import { countColumn } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";

/** Deeper lines hang as this one does, so that some room is left for their text. */
const MAX_HANG_COLUMNS = 20;

/** Makes a wrapped line go on one step further in than it starts. The style reads `--hang`. */
export const hangingIndent = EditorView.decorations.of(({ viewport, state: { doc, tabSize } }) => {
  const hangs = [];
  for (let at = viewport.from; at <= viewport.to; at = doc.lineAt(at).to + 1) {
    const { from, text } = doc.lineAt(at);
    // Whole tab stops, or the tabs in the line would move.
    const stops = Math.ceil(countColumn(text, tabSize, text.search(/\S/)) / tabSize) + 1;
    const style = `--hang: ${Math.min(stops * tabSize, MAX_HANG_COLUMNS)}`;
    if (stops > 1) hangs.push(Decoration.line({ attributes: { style } }).range(from));
  }
  return Decoration.set(hangs);
});
