import {
  ChevronLeft,
  ChevronRight,
  ChevronsLeft,
  ChevronsRight,
  Pause,
  Play,
  Rewind,
  SkipBack,
} from "lucide-preact";
import { text } from "../messages";
import type { Shortcut } from "../shortcuts";
import { Button } from "../ui/Button";
import { SPEEDS, type Playback } from "./playback";
import { Timeline, type TimelineOptions } from "./Timeline";
import { START } from "./trace";

/** What the smallest step of a machine is called. */
type Step = "instruction" | "statement";

function commandsOf(playback: Playback, step: Step = "instruction") {
  const command = (name: CommandName, keys: string[], run: () => void): Shortcut => ({
    keys,
    label: () => text()[name],
    run,
  });
  return {
    toggle: command("playOrPause", ["K", "F8"], () => playback.toggle()),
    stepOn: command(`${step}Forward`, [".", "F10"], () => playback.stepInstruction(1)),
    stepBack: command(`${step}Back`, [",", "F7"], () => playback.stepInstruction(-1)),
    tickOn: command("tickForward", ["L"], () => playback.stepTick(1)),
    tickBack: command("tickBack", ["J"], () => playback.stepTick(-1)),
    markOn: command("markForward", ["N"], () => playback.stepMark(1)),
    markBack: command("markBack", ["P"], () => playback.stepMark(-1)),
    reverse: command("reverse", ["R", "Shift+F8"], () => playback.reverse()),
    rewind: command("rewind", ["0"], () => playback.seek(START)),
  };
}

type Texts = ReturnType<typeof text>;
type CommandName = {
  [Name in keyof Texts]: Texts[Name] extends string ? Name : never;
}[keyof Texts];

/** The keys that work the transport. */
export function transportShortcuts(playback: Playback, step?: Step): Shortcut[] {
  return Object.values(commandsOf(playback, step));
}

interface Props extends TimelineOptions {
  playback: Playback;
  step?: Step;
  /** Gives the play button the focus when a dialog opens. */
  autofocus?: boolean;
}

/** Play, pause, steps in both directions, speed and the timeline. */
export function Transport({ playback, step, autofocus, ...timeline }: Props) {
  const commands = commandsOf(playback, step);
  const playing = playback.playing.value;
  const button = ({ keys, label, run }: Shortcut) => ({
    label: label(),
    shortcut: keys.join(" / "),
    onClick: run,
  });
  return (
    <div class="transport" role="group" aria-label={text().controls}>
      <div class="transport-buttons">
        <Button icon={SkipBack} {...button(commands.rewind)} />
        <Button icon={Rewind} {...button(commands.reverse)} />
        <Button icon={ChevronsLeft} {...button(commands.tickBack)} />
        <Button icon={ChevronLeft} {...button(commands.stepBack)} />
        <Button
          icon={playing ? Pause : Play}
          {...button(commands.toggle)}
          label={playing ? text().pause : text().play}
          primary
          autofocus={autofocus}
        />
        <Button icon={ChevronRight} {...button(commands.stepOn)} />
        <Button icon={ChevronsRight} {...button(commands.tickOn)} />
        <select
          aria-label={text().speed}
          title={text().speed}
          value={playback.speed.value}
          onChange={({ currentTarget }) => (playback.speed.value = Number(currentTarget.value))}
        >
          {SPEEDS.map((speed) => (
            <option key={speed} value={speed}>
              {speed === 0 ? text().stepByStep : `${speed}×`}
            </option>
          ))}
        </select>
      </div>
      <Timeline playback={playback} {...timeline} />
    </div>
  );
}
