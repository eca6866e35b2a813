import { useComputed } from "@preact/signals";
import { BadgeCheck, Save, WandSparkles } from "lucide-preact";
import { EditorPane } from "../../shell/editor/EditorPane";
import { Button } from "../../shell/ui/Button";
import type { MenuItem } from "../../shell/ui/Menu";
import { Panel } from "../../shell/ui/Panel";
import { Prose } from "../../shell/ui/Prose";
import { format } from "../assistance";
import { RUN_PHASE } from "../insight";
import { text } from "../messages";
import type { Sheet } from "../sheet";
import { nameOf } from "../stores/store";
import type { Studio } from "../studio";

export function SourcePanel({ studio, save }: { studio: Studio; save: MenuItem | undefined }) {
  const [sheet, refused] = [studio.shown.value, studio.refused.value];
  const path = sheet?.path ?? refused?.path ?? "";
  // The Lint tab has the lesser findings.
  const errors = useComputed(() => ({
    problems: studio.insight.analysis.value.problems.filter(
      ({ severity, phase }) => severity === "error" && phase !== RUN_PHASE,
    ),
  }));
  const tools = (
    <>
      <span class={sheet?.isUnsaved.value ? "file-name unsaved" : "file-name"} title={path}>
        <bdi>{nameOf(path)}</bdi>
      </span>
      {sheet?.facts.language && (
        <Button
          icon={WandSparkles}
          label={text().format}
          shortcut="Shift+Alt+F"
          onClick={() => format(studio)}
        />
      )}
      {save && (
        <button
          class="button primary"
          title={`${save.label} (Ctrl+S)`}
          aria-label={save.label}
          onClick={save.run}
        >
          <Save size={16} aria-hidden />
          {text().save}
        </button>
      )}
    </>
  );
  return (
    <Panel area="mod-source" title={text().panes.source} tools={tools}>
      {sheet ? (
        <>
          <EditorPane editor={studio.editor} analysis={errors} />
          <Origin key={sheet.path} sheet={sheet} />
        </>
      ) : (
        <p class="empty" role={refused && "alert"}>
          <Prose>{refused?.cause ?? text().chooseFile}</Prose>
        </p>
      )}
    </Panel>
  );
}

/** Where the text comes from, and in which form it will be saved. */
function Origin({ sheet }: { sheet: Sheet }) {
  const { isDecompiled, savedForm, text: original } = sheet.facts;
  const isEdited = useComputed(() => sheet.text.value !== original);
  return (
    <footer>
      {!isDecompiled && savedForm}
      {isDecompiled &&
        (isEdited.value ? (
          text().binaryKeepsLess
        ) : (
          <>
            <BadgeCheck size={14} aria-hidden /> {text().proven}
          </>
        ))}
    </footer>
  );
}
