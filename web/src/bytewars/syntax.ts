import { indentOnInput, indentService } from "@codemirror/language";
import { EditorState } from "@codemirror/state";

/** Indents a line by the number of blocks that are open before it. */
const indentByBraces = indentService.of((context, position) => {
  const before = context.state.sliceDoc(0, position).replace(/\/\/.*/g, "");
  const open = before.split("{").length - before.split("}").length;
  const closes = /^\s*\}/.test(context.textAfterPos(position));
  return Math.max(0, open - Number(closes)) * context.unit;
});

/** What the editor must know about BWL to comment, indent and pair brackets. */
export const syntax = [
  indentByBraces,
  indentOnInput(),
  EditorState.languageData.of(() => [
    {
      commentTokens: { line: "//" },
      closeBrackets: { brackets: ["(", "{"] },
      indentOnInput: /^\s*\}$/,
    },
  ]),
];
