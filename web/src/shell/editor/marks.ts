import { StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, EditorView, type DecorationSet } from "@codemirror/view";
import type { Span } from "../pointing";

/** What the debugger and the other panels mark in the text. */
export interface Marks {
  /** The text that matches what is pointed at. */
  lit: readonly Span[];
  /** The text of the next instruction. */
  present: Span | undefined;
  /** The lines that the machine has just run. */
  trail: readonly number[];
}

export const setMarks = StateEffect.define<Marks>();

export const marksField = StateField.define({
  create: () => Decoration.none,
  update(decorations, { effects, changes, newDoc }) {
    const marks = effects.find((effect) => effect.is(setMarks))?.value;
    return marks ? decorate(marks, newDoc) : decorations.map(changes);
  },
  provide: (field) => EditorView.outerDecorations.from(field),
});

const litText = Decoration.mark({ class: "lit" });
const presentText = Decoration.mark({ class: "present" });
const presentLine = Decoration.line({ class: "present-line" });
const trailLine = Decoration.line({ class: "trail-line" });

function decorate({ lit, present, trail }: Marks, doc: Text): DecorationSet {
  const fits = ({ from, to }: Span) => from < to && to <= doc.length;
  const ranges = [
    ...lit.filter(fits).map(({ from, to }) => litText.range(from, to)),
    ...trail
      .filter((line) => line <= doc.lines)
      .map((line) => trailLine.range(doc.line(line).from)),
  ];
  if (present && fits(present)) {
    ranges.push(
      presentLine.range(doc.lineAt(present.from).from),
      presentText.range(present.from, present.to),
    );
  }
  return Decoration.set(ranges, true);
}
