import { StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, EditorView, type DecorationSet } from "@codemirror/view";
import type { Span } from "../pointing";

/** A set of marks that is replaced from outside the editor. */
function markLayer<T>(decorate: (value: T, doc: Text) => DecorationSet) {
  const replace = StateEffect.define<T>();
  const extension = StateField.define({
    create: () => Decoration.none,
    update(marks, { effects, changes, newDoc }) {
      const effect = effects.find((effect) => effect.is(replace));
      return effect ? decorate(effect.value, newDoc) : marks.map(changes);
    },
    provide: (field) => EditorView.outerDecorations.from(field),
  });
  return { extension, replace };
}

const lit = Decoration.mark({ class: "lit" });
const presentText = Decoration.mark({ class: "present" });
const presentLine = Decoration.line({ class: "present-line" });
const trailLine = Decoration.line({ class: "trail-line" });

function fitting(spans: readonly Span[], doc: Text): Span[] {
  return spans.filter(({ from, to }) => from < to && to <= doc.length);
}

/** The text that matches what is pointed at. */
export const litMarks = markLayer((spans: readonly Span[], doc) =>
  Decoration.set(
    fitting(spans, doc).map(({ from, to }) => lit.range(from, to)),
    true,
  ),
);

/** The text of the next instruction, cut at the end of its first line. */
export const presentMarks = markLayer((spans: readonly Span[], doc) =>
  Decoration.set(
    fitting(spans, doc).flatMap(({ from, to }) => {
      const line = doc.lineAt(from);
      return [
        presentLine.range(line.from),
        presentText.range(from, Math.min(to, Math.max(line.to, from + 1))),
      ];
    }),
    true,
  ),
);

/** The lines that the machine has just run. */
export const trailMarks = markLayer((lines: readonly number[], doc) =>
  Decoration.set(
    lines
      .filter((line) => line >= 1 && line <= doc.lines)
      .map((line) => trailLine.range(doc.line(line).from)),
    true,
  ),
);
