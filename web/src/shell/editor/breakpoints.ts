import { RangeSet, StateEffect, StateField, type EditorState } from "@codemirror/state";
import { EditorView, gutter, GutterMarker, keymap, lineNumbers } from "@codemirror/view";
import type { Signal } from "@preact/signals";

class Dot extends GutterMarker {
  override elementClass = "breakpoint";
}

const dot = new Dot();

/** Replaces the editor's breakpoints with these lines, counted from 1. */
export const setBreakpoints = StateEffect.define<readonly number[]>();

function dotsAt({ doc }: EditorState, lines: readonly number[]) {
  const dots = lines
    .filter((line) => line <= doc.lines)
    .map((line) => dot.range(doc.line(line).from));
  return RangeSet.of(dots, true);
}

function startsOf(dots: RangeSet<Dot>): number[] {
  const starts: number[] = [];
  dots.between(0, Infinity, (from) => void starts.push(from));
  return starts;
}

/** A gutter for breakpoints. `lines` follows them as edits move their lines. */
export function breakpointGutter(lines: Signal<readonly number[]>) {
  const dots = StateField.define({
    create: (state) => dotsAt(state, lines.peek()),
    update(before, { effects, changes, startState, newDoc, docChanged }) {
      const wanted = effects.find((effect) => effect.is(setBreakpoints))?.value;
      if (wanted) return dotsAt(startState, wanted);
      if (!docChanged) return before;
      const moved = startsOf(before).flatMap((start) => {
        const line = startState.doc.lineAt(start);
        if (changes.touchesRange(line.from, line.to) === "cover") return [];
        const code = line.from + Math.max(line.text.search(/\S/), 0);
        return dot.range(newDoc.lineAt(changes.mapPos(code, 1)).from);
      });
      return RangeSet.of(moved, true);
    },
  });

  const toggle = ({ state }: EditorView, position: number) => {
    const { number } = state.doc.lineAt(position);
    const others = lines.value.filter((line) => line !== number);
    lines.value = others.length < lines.value.length ? others : [...others, number];
    return true;
  };
  const domEventHandlers = {
    mousedown: (view: EditorView, line: { from: number }) => toggle(view, line.from),
  };

  return [
    dots,
    gutter({
      class: "breakpoint-gutter",
      markers: ({ state }) => state.field(dots),
      domEventHandlers,
    }),
    lineNumbers({ domEventHandlers }),
    keymap.of([{ key: "F9", run: (view) => toggle(view, view.state.selection.main.head) }]),
    EditorView.updateListener.of(({ state, docChanged }) => {
      if (!docChanged || lines.peek().length === 0) return;
      const moved = startsOf(state.field(dots)).map((start) => state.doc.lineAt(start).number);
      lines.value = [...new Set(moved)];
    }),
  ];
}
