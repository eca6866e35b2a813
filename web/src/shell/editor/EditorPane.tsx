import type { ReadonlySignal } from "@preact/signals";
import { CircleAlert, TriangleAlert } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { text } from "../messages";
import { Prose } from "../ui/Prose";
import type { Editor } from "./editor";
import type { Analysis } from "./service";

interface Props {
  editor: Editor;
  analysis: ReadonlySignal<Pick<Analysis, "problems">>;
}

/** The editor, with its problems listed beneath. */
export function EditorPane({ editor, analysis }: Props) {
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => host.current?.append(editor.view.dom), [editor]);
  return (
    <>
      <div class="editor" ref={host} />
      <Problems editor={editor} analysis={analysis} />
    </>
  );
}

function Problems({ editor, analysis }: Props) {
  return (
    <ul class="problems" aria-label={text().problems} aria-live="polite">
      {analysis.value.problems.map((problem) => (
        <li class={problem.severity}>
          <button onClick={() => editor.select(problem)}>
            {problem.severity === "error" ? <CircleAlert size={15} /> : <TriangleAlert size={15} />}
            <small>
              {problem.phase} · {text().place(problem.line, problem.column)}
            </small>
            <span>
              <Prose>{problem.message}</Prose>
            </span>
            {problem.hints.map((hint) => (
              <span class="hint">
                <Prose>{hint}</Prose>
              </span>
            ))}
          </button>
        </li>
      ))}
    </ul>
  );
}
