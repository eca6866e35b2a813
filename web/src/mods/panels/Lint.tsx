import { useSignal } from "@preact/signals";
import { CircleAlert, Info, RefreshCw, TriangleAlert, Wrench } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useMemo, useState } from "preact/hooks";
import { text as shellText } from "../../shell/messages";
import { Button } from "../../shell/ui/Button";
import { Prose } from "../../shell/ui/Prose";
import type { Change, Finding, Note } from "../core";
import { text } from "../messages";
import type { Studio } from "../studio";
import { useSweep } from "../sweep";
import { PickList } from "./PickList";
import { FileRow } from "./Search";

const MAX_ROWS = 50_000;

const ICONS = { error: CircleAlert, warning: TriangleAlert, info: Info };

export function Lint({ studio }: { studio: Studio }) {
  const isWholeMod = useSignal(false);
  const scope = (
    <label>
      <input
        type="checkbox"
        checked={isWholeMod.value}
        onChange={() => (isWholeMod.value = !isWholeMod.value)}
      />
      {text().wholeMod}
    </label>
  );
  const Scope = isWholeMod.value ? ModFindings : FileFindings;
  return <Scope studio={studio} scope={scope} />;
}

interface Props {
  studio: Studio;
  scope: ComponentChildren;
}

function FileFindings({ studio, scope }: Props) {
  const { editor, mod, shown } = studio;
  const { findings, text: linted } = studio.insight.lint.value;
  const path = shown.value?.path ?? "";
  const apply = (changes: Change[]) => {
    // The findings lag a moment behind the typing, and their positions with them.
    if (linted === shown.value?.text.value) editor.view.dispatch({ changes });
  };
  const canFix = findings.some(({ fixes }) => fixes.some(({ isSafe }) => isSafe));
  const select = ({ from, to }: Finding) => {
    studio.pane.value = "source";
    requestAnimationFrame(() => editor.select({ from, to }, "center"));
  };
  return (
    <>
      <div class="lint-tools">
        {scope}
        <Button
          icon={Wrench}
          label={text().fixAll}
          caption="always"
          disabled={!canFix}
          onClick={() => apply(mod.safeFixes(path))}
        />
      </div>
      {findings.length === 0 && <p class="empty">{text().noFindings}</p>}
      <ul class="problems findings" aria-label={text().findings}>
        {findings.map((finding) => (
          <FindingCard finding={finding} select={select} apply={apply} />
        ))}
      </ul>
    </>
  );
}

interface CardProps {
  finding: Finding;
  select: (finding: Finding) => void;
  apply: (changes: Change[]) => void;
}

function FindingCard({ finding, select, apply }: CardProps) {
  const { severity, code, line, column, message, hints, advice, fixes } = finding;
  const Icon = ICONS[severity];
  return (
    <li class={severity}>
      <button title={advice} onClick={() => select(finding)}>
        <Icon size={15} />
        <small>
          {code} · {shellText().place(line, column)}
        </small>
        {[message, ...hints].map((sentence, index) => (
          <span class={index > 0 ? "hint" : undefined}>
            <Prose>{sentence}</Prose>
          </span>
        ))}
      </button>
      <div class="fixes">
        {fixes.map(({ title, changes }) => (
          <button onClick={() => apply(changes)}>
            <Prose>{title}</Prose>
          </button>
        ))}
      </div>
    </li>
  );
}

type Row = Note | { path: string; severity?: undefined; line?: undefined };

function drawRow(row: Row) {
  if (!row.severity) return <FileRow path={row.path} />;
  const Icon = ICONS[row.severity];
  return (
    <>
      <Icon size={13} class={`icon-${row.severity}`} aria-label={row.severity} />
      <span class="line-number">{row.line}</span>
      <span class="main" title={`${row.code}: ${row.message}`}>
        {row.message}
      </span>
    </>
  );
}

function ModFindings({ studio, scope }: Props) {
  const { mod } = studio;
  const [round, setRound] = useState(0);
  const sweep = useMemo(() => {
    // Many scripts share a header, and with it its findings.
    const seen = new Set<string>();
    const isNew = (note: Note) => seen.size < seen.add(JSON.stringify(note)).size;
    const visit = (script: string) =>
      mod
        .lint(script)
        .filter(isNew)
        .flatMap((note, index, notes): Row[] =>
          note.path === notes[index - 1]?.path ? [note] : [{ path: note.path }, note],
        );
    const models = studio.paths.peek().filter((path) => /\.(3do|s3o)$/i.test(path));
    return { paths: mod.scripts(), needs: models, visit, limit: MAX_ROWS };
  }, [mod, round]);
  const { results, done } = useSweep(studio.store, sweep);
  const count = results.filter(({ severity }) => severity).length;
  return (
    <>
      <div class="lint-tools">
        {scope}
        <Button icon={RefreshCw} label={text().lintAgain} onClick={() => setRound(round + 1)} />
      </div>
      <p class="sweep-note" role="status" aria-busy={done < 1} style={{ "--done": done }}>
        {text().findingsIn(count, sweep.paths.length, results.length >= MAX_ROWS)}
      </p>
      <PickList
        label={text().findings}
        rows={results}
        draw={drawRow}
        pick={({ path, line }) => studio.openFile(path, line)}
      />
    </>
  );
}
