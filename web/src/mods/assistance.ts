// What the editor gets from the language services: the same code as the language server's.

import {
  autocompletion,
  snippetCompletion,
  type Completion,
  type CompletionContext,
} from "@codemirror/autocomplete";
import { indentOnInput, indentService, indentUnit } from "@codemirror/language";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, hoverTooltip, keymap } from "@codemirror/view";
import { prose } from "../shell/editor/assistance";
import { announce, reportFailure } from "../shell/ui/Notices";
import { hangingIndent } from "./hanging";
import type { Offer } from "./core";
import { text } from "./messages";
import type { Studio } from "./studio";

/** Indents a line like the last one that holds anything, and further after an opening brace. */
const indentLikeAbove = indentService.of((context, position) => {
  let above = context.lineAt(position, -1);
  if (above.from === position && position > 0 && context.simulatedBreak !== position)
    above = context.lineAt(position - 1, -1);
  while (above.text.trim() === "" && above.from > 0) above = context.lineAt(above.from - 1, -1);
  const opens = above.text.trimEnd().endsWith("{");
  const closes = /^\s*\}/.test(context.textAfterPos(position));
  const steps = Number(opens) - Number(closes);
  return Math.max(0, context.lineIndent(above.from, -1) + steps * context.unit);
});

/** The extensions for the file that is shown now. */
export function assistance(studio: Studio): Extension {
  const sheet = studio.shown.peek();
  if (!sheet) return EditorState.readOnly.of(true);
  const { language } = sheet.facts;
  const rules = {
    commentTokens: language && { line: language === "bmcl" ? "#" : "//" },
    closeBrackets: { brackets: ["(", "{"] },
    indentOnInput: /^\s*\}$/,
  };
  return [
    indentUnit.of(/^\t/m.test(sheet.text.peek()) ? "\t" : "    "),
    indentLikeAbove,
    indentOnInput(),
    hangingIndent,
    EditorState.languageData.of(() => [rules]),
    completion(studio, sheet.path),
    hoverHelp(studio, sheet.path),
    definitions(studio, sheet.path),
  ];
}

function completion({ mod }: Studio, path: string): Extension {
  const option = ({ name, icon, usage, description, snippet }: Offer): Completion => {
    const info = () => prose([`\`${usage || name}\``, description].join("\n"));
    const plain = { label: name, type: icon, info };
    return snippet === undefined ? plain : snippetCompletion(snippet, plain);
  };
  const complete = (context: CompletionContext) => {
    if (!context.explicit && !context.matchBefore(/[\w$%.:#-]/)) return null;
    const { from, offers, isAfterSign } = mod.completions(path, context.pos);
    const typed = context.state.sliceDoc(from, context.pos);
    const isBegun = isAfterSign || /^\D/.test(typed);
    // With a whole word typed, Enter must start a new line and not accept a longer word.
    if (!context.explicit && (!isBegun || offers.some(({ name }) => name === typed))) return null;
    return { from, options: offers.map(option) };
  };
  return autocompletion({ override: [complete] });
}

function hoverHelp({ mod }: Studio, path: string): Extension {
  return hoverTooltip((_, position) => {
    const help = mod.hover(path, position);
    if (!help) return null;
    const create = () => ({ dom: prose(`\`${help.usage}\`\n${help.description}`.trimEnd()) });
    return { pos: help.from, end: help.to, above: true, create };
  });
}

function definitions({ mod, goTo }: Studio, path: string): Extension {
  const follow = (position: number | null) => {
    const place = position === null ? undefined : mod.definition(path, position);
    if (place) goTo(place);
    return place !== undefined;
  };
  return [
    keymap.of([{ key: "F12", run: ({ state }) => follow(state.selection.main.head) }]),
    EditorView.domEventHandlers({
      mousedown: (event, view) =>
        (event.ctrlKey || event.metaKey) && follow(view.posAtCoords(event)),
    }),
  ];
}

/** Formats the shown file, as one step that can be undone. */
export function format({ mod, shown, editor }: Studio): void {
  if (!shown.value) return;
  try {
    const changes = mod.format(shown.value.path);
    if (changes.length === 0) announce(text().alreadyFormatted);
    else editor.view.dispatch({ changes });
  } catch (error) {
    reportFailure(error);
  }
}
