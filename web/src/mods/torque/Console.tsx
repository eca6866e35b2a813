import { Eraser, FastForward, Files } from "lucide-preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { Button } from "../../shell/ui/Button";
import { Menu } from "../../shell/ui/Menu";
import { reportFailure } from "../../shell/ui/Notices";
import { Panel } from "../../shell/ui/Panel";
import { TorqueRun, type TorqueLine } from "../core";
import { Log } from "../replay/parts";
import { placeName, seconds } from "./format";
import { text } from "./messages";
import type { Session } from "./session";

/** What has been typed, oldest first, at the console of any script. */
const history: string[] = [];

export function Console({ session }: { session: Session }) {
  const tools = (
    <>
      <Clock session={session} />
      <Button
        icon={FastForward}
        label={text().waitSecond}
        caption="always"
        onClick={() => session.wait(1000)}
      />
      <LoadedFiles session={session} />
      <Button
        icon={Eraser}
        label={text().clear}
        disabled={session.replay.isStale.value}
        onClick={() => session.clear()}
      />
    </>
  );
  return (
    <Panel area="torque-console" title={text().console} tools={tools}>
      <Log
        label={text().output}
        length={session.lineCount.value}
        source={session.replay.recorded.value}
        items={(from, to) => session.core.lines(from, to)}
        draw={(line) => <Line session={session} line={line} />}
        empty={text().noOutput}
      />
      <Prompt session={session} />
    </Panel>
  );
}

/** The tree would make a file the one that runs; this only shows it. */
function LoadedFiles({ session }: { session: Session }) {
  const { script, goTo } = session.frame;
  const run = session.replay.recorded.value;
  const groups = useMemo(() => {
    const files = [...new Set([script.sourcePath, ...run.core.loadedFiles()])];
    return [{ items: files.map((file) => ({ label: file, run: () => goTo({ file, line: 1 }) })) }];
  }, [run]);
  return <Menu icon={Files} label={text().loadedFiles} groups={groups} />;
}

function Clock({ session }: { session: Session }) {
  return (
    <output class="note clock" aria-label={text().gameTime} aria-live="off">
      {seconds(session.time.value)}
    </output>
  );
}

function Line({ session, line }: { session: Session; line: TorqueLine }) {
  const { kind, place, point } = line;
  // Under the heading of a warning or an error is its call stack.
  const [heading, ...advice] = kind === "warning" || kind === "error" ? line.text.split("\n") : [];
  return (
    <div class={`line ${kind}`}>
      {advice.length === 0 ? (
        <span class="text">{line.text}</span>
      ) : (
        <details class="text">
          <summary>{heading}</summary>
          <p>{advice.join("\n")}</p>
        </details>
      )}
      {kind !== "typed" && (
        <button
          title={text().goBack}
          aria-label={place ? undefined : text().goBack}
          onClick={() => session.replay.visit(Math.max(point - 1, 0))}
        >
          {place ? placeName(place) : "↩"}
        </button>
      )}
    </div>
  );
}

/** Enter runs the entry once its brackets close. The arrow keys recall earlier ones. */
function Prompt({ session }: { session: Session }) {
  const [entry, setEntry] = useState("");
  const recalled = useRef({ back: 0, draft: "" });

  const recall = (direction: 1 | -1) => {
    const { back, draft } = recalled.current;
    const wanted = Math.max(0, Math.min(back + direction, history.length));
    recalled.current = { back: wanted, draft: back === 0 ? entry : draft };
    setEntry(history[history.length - wanted] ?? recalled.current.draft);
  };
  const run = (typed: string) => {
    if (typed.trim() === "") return;
    if (history.at(-1) !== typed) history.push(typed);
    recalled.current = { back: 0, draft: "" };
    setEntry("");
    try {
      session.enter(typed);
    } catch (error) {
      reportFailure(error);
    }
  };
  const onKeyDown = (event: KeyboardEvent & { currentTarget: HTMLTextAreaElement }) => {
    const { value, selectionStart } = event.currentTarget;
    if (event.isComposing || event.shiftKey) return;
    if (event.key === "Enter" && (event.ctrlKey || !TorqueRun.isUnfinished(value))) run(value);
    else if (event.key === "ArrowUp" && !value.slice(0, selectionStart).includes("\n")) recall(1);
    else if (event.key === "ArrowDown" && !value.slice(selectionStart).includes("\n")) recall(-1);
    else return;
    event.preventDefault();
  };

  return (
    <div class="torque-prompt">
      <textarea
        aria-label={text().prompt}
        placeholder={session.replay.statement.value ? text().pausedHint : text().promptHint}
        rows={Math.min(entry.split("\n").length, 6)}
        spellcheck={false}
        autocapitalize="off"
        autocomplete="off"
        value={entry}
        onInput={({ currentTarget }) => setEntry(currentTarget.value)}
        onKeyDown={onKeyDown}
      />
    </div>
  );
}
