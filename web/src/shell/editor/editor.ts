import { acceptCompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { EditorState, type Extension, type StateEffect } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import type { ReadonlySignal, Signal } from "@preact/signals";
import type { Documents, OpenDocument } from "../documents";
import { text } from "../messages";
import { chosen, hovered, pointed, type Span } from "../pointing";
import { steady } from "../signals";
import { underlineProblems } from "./assistance";
import { breakpointGutter, setBreakpoints } from "./breakpoints";
import { highlighting } from "./highlighting";
import { marksField, setMarks, type Marks } from "./marks";
import type { Analysis } from "./service";

const ORIGIN = "editor";

/** What a workspace gives the editor. */
export interface EditorModel {
  documents: { current: ReadonlySignal<OpenDocument>; edit: Documents["edit"] };
  /** Always of the open document's present text. */
  analysis: ReadonlySignal<Analysis>;
  /** What pointing at a position means, such as the token there. */
  spansAt: (position: number) => Span[];
  /** The lines that have a breakpoint, counted from 1. */
  breakpointLines: Signal<readonly number[]>;
  /** The source of the instruction that runs next. */
  present: ReadonlySignal<Span | undefined>;
  /** The lines that have just run. */
  trail: ReadonlySignal<readonly number[]>;
  /** What the open document's language adds: comments, indentation, completion and hover text. */
  assistance: () => Extension;
}

const TAB_LEAVES_MILLISECONDS = 60_000;

/** Tab indents, except straight after arriving by keyboard or pressing Escape: then it moves on. */
const tabEscape = EditorView.domEventObservers({
  focus: (_, view) => view.setTabFocusMode(TAB_LEAVES_MILLISECONDS),
  click: (_, view) => view.setTabFocusMode(false),
  keydown({ key }, view) {
    if (key === "Escape") view.setTabFocusMode(TAB_LEAVES_MILLISECONDS);
  },
});

/** A CodeMirror editor that shows a model and writes its edits back. */
export class Editor {
  readonly view: EditorView;
  /** The text in the view, kept to tell the view's own edits from those made elsewhere. */
  private shown = { name: "", source: "" };
  /** Another document starts with no marks; these put them back. */
  private markRefreshers: (() => void)[] = [];
  /** The documents shown before, by name, with their undo history and their place. */
  private readonly earlier = new Map<string, { state: EditorState; place: StateEffect<unknown> }>();
  private readonly subscriptions: (() => void)[] = [];

  constructor(private readonly model: EditorModel) {
    this.view = new EditorView({
      dispatchTransactions: (transactions, view) => {
        const last = transactions.findLast(({ docChanged }) => docChanged);
        // The model hears first, so that the view draws the new text with its new colours.
        if (last) this.edit(last.newDoc.toString());
        view.update(transactions);
      },
    });
    this.follow(model.documents.current, (document) => {
      if (document.name === this.shown.name && document.source === this.shown.source) return;
      this.show(document);
    });
    this.followMarks();
  }

  destroy(): void {
    for (const unsubscribe of this.subscriptions.splice(0)) unsubscribe();
    this.view.destroy();
  }

  /** Puts the text cursor on a span, and scrolls that to the nearest edge or to the centre. */
  select({ from, to }: Span, place: "nearest" | "center" = "nearest"): void {
    const effects = EditorView.scrollIntoView(from, { y: place });
    this.view.dispatch({ selection: { anchor: from, head: to }, effects });
    this.view.focus();
  }

  /** Scrolls to a span without taking the focus. */
  reveal({ from }: Span): void {
    if (from > this.view.state.doc.length) return;
    this.view.dispatch({ effects: EditorView.scrollIntoView(from, { yMargin: 48 }) });
  }

  private show(document: OpenDocument): void {
    const { view } = this;
    this.earlier.set(this.shown.name, { state: view.state, place: view.scrollSnapshot() });
    this.shown = document;
    const earlier = this.earlier.get(document.name);
    if (document.name !== "" && earlier?.state.doc.toString() === document.source) {
      view.setState(earlier.state);
      view.dispatch({ effects: earlier.place });
    } else {
      view.setState(EditorState.create({ doc: document.source, extensions: this.extensions() }));
      view.scrollDOM.scrollTo(0, 0);
    }
    chosen.value = undefined;
    for (const refresh of this.markRefreshers) refresh();
  }

  private edit(source: string): void {
    this.shown = { name: this.shown.name, source };
    hovered.value = undefined;
    this.model.documents.edit(source);
  }

  /**
   * Applies a value whenever it changes, or the returned function is called. The view takes no
   * change in the middle of another, so each one waits for a microtask.
   */
  private follow<T>(value: ReadonlySignal<T>, apply: (value: T) => void): () => void {
    let isQueued = false;
    const refresh = () => {
      if (isQueued) return;
      isQueued = true;
      queueMicrotask(() => {
        isQueued = false;
        if (this.subscriptions.length > 0) apply(value.peek());
      });
    };
    this.subscriptions.push(value.subscribe(refresh));
    return refresh;
  }

  private followMarks(): void {
    const { view, model } = this;
    const marks = steady((): Marks => {
      const pointing = pointed.value;
      // The word at the text cursor needs no second mark.
      const isCursor = pointing?.origin === ORIGIN && pointing === chosen.value;
      const lit = isCursor ? [] : (pointing?.spans ?? []);
      return { lit, present: model.present.value, trail: model.trail.value };
    });
    const problems = steady(() => model.analysis.value.problems);
    this.markRefreshers = [
      this.follow(problems, (list) => underlineProblems(view, list)),
      this.follow(marks, (all) => view.dispatch({ effects: setMarks.of(all) })),
      this.follow(model.breakpointLines, (lines) =>
        view.dispatch({ effects: setBreakpoints.of(lines) }),
      ),
    ];
    this.follow(pointed, (pointing) => {
      const first = pointing?.spans[0];
      if (first && pointing.origin !== ORIGIN) this.reveal(first);
    });
  }

  private pointing(): Extension {
    const at = (position: number) => ({ origin: ORIGIN, spans: this.model.spansAt(position) });
    return [
      EditorView.updateListener.of(({ selectionSet, docChanged, state }) => {
        if (!selectionSet && !docChanged) return;
        const { from, to } = state.selection.main;
        hovered.value = undefined;
        chosen.value = from < to ? { origin: ORIGIN, spans: [{ from, to }] } : at(from);
      }),
      EditorView.domEventObservers({
        mousemove(event, view) {
          const isOnToken = event.target instanceof HTMLSpanElement && event.buttons === 0;
          const position = isOnToken ? view.posAtCoords(event) : null;
          const next = position === null ? undefined : at(position);
          if (JSON.stringify(next) !== JSON.stringify(hovered.peek())) hovered.value = next;
        },
        mouseleave: () => (hovered.value = undefined),
      }),
    ];
  }

  private extensions(): Extension {
    const { analysis, breakpointLines, assistance } = this.model;
    return [
      assistance(),
      EditorView.lineWrapping,
      history(),
      closeBrackets(),
      bracketMatching(),
      highlighting(analysis),
      breakpointGutter(breakpointLines),
      marksField,
      this.pointing(),
      tabEscape,
      keymap.of([
        { key: "Tab", run: acceptCompletion },
        indentWithTab,
        ...closeBracketsKeymap,
        ...defaultKeymap,
        ...historyKeymap,
      ]),
      EditorView.contentAttributes.of(() => ({ "aria-label": text().source })),
    ];
  }
}
