import { batch, computed, signal } from "@preact/signals";
import { START, type Moment } from "../../shell/debugger/trace";
import { steady } from "../../shell/signals";
import { UnitScript, type UnitAction } from "../core";
import { Replay } from "../replay/replay";
import type { RunPanelProps } from "../run";
import { Figure } from "./figure";
import { RecordedRun, type Input } from "./run";

/** The ready-made lists of inputs. */
export const SCENARIOS = ["tour", "life", "birth"] as const;

export const TABS = ["controls", "threads", "pieces", "inputs"] as const;

/** All the state of the panel: the run of a unit, the moment in it, and what is picked out. */
export class Session extends Replay<RecordedRun> {
  readonly tab = signal<(typeof TABS)[number]>("controls");
  /** The index of the model's piece that is picked out. */
  readonly chosenPiece = signal<number | undefined>(undefined);

  readonly figure = computed(() => this.recorded.value.figure);
  readonly controls = steady(() => this.recorded.value.script.controls());
  readonly scene = computed(() => this.recorded.value.core.scene(...this.now()));
  readonly state = computed(() => this.recorded.value.core.state(...this.now()));
  readonly poses = computed(() => this.recorded.value.core.poses(...this.now()));
  /** Why nothing runs any more, once that is so. */
  readonly ending = computed(() => {
    const { ending } = this.recorded.value.history;
    return ending && ending.tick < this.moment.value.tick ? ending : undefined;
  });

  /** Whether no thread runs in the present tick. */
  private readonly isIdle = computed(
    () => this.recorded.value.trace.stepsIn(this.moment.value.tick) === 0,
  );
  /** In fast play the eye cannot follow the statements. */
  private readonly followed = computed(() => {
    const isFast = this.playing.value && this.speed.value > 0;
    return isFast || this.isIdle.value ? undefined : this.statement.value;
  });
  private readonly faults = steady(() =>
    (this.isStale.value ? [] : this.recorded.value.history.faults).flatMap(
      ({ place, severity, message, help }) =>
        place ? { ...place, severity, message, hints: help } : [],
    ),
  );

  /** Throws if the script does not compile. */
  constructor(frame: RunPanelProps) {
    super(frame, record(frame), (earlier) => record(frame, earlier));
  }

  override start(): () => void {
    const links = [this.faults.subscribe(this.frame.showFaults), super.start(this.followed)];
    if (!matchMedia("(prefers-reduced-motion: reduce)").matches) this.play();
    return () => {
      for (const unlink of links) unlink();
      this.frame.showFaults([]);
      this.recorded.peek().script.free();
      this.figure.peek().core.free();
    };
  }

  /** From a tick in which no thread runs, a step forward stops before the next statement. */
  override stepInstruction(direction: 1 | -1): void {
    if (direction > 0 && this.isIdle.value) this.visit(this.point.value);
    else super.stepInstruction(direction);
  }

  override reveal(): void {
    super.reveal();
    this.tab.value = "threads";
  }

  /** Pauses before a statement, and shows it. */
  visitMoment(moment: Moment): void {
    this.seek(moment);
    this.reveal();
  }

  /** Does something to the unit now, in place of what the scenario has still to come, and plays. */
  tell(action: UnitAction): void {
    const now = this.moment.value;
    const tick = now.step > 0 ? now.tick + 1 : now.tick;
    const stays = (input: Input) =>
      input.isOwn
        ? input.tick !== tick || targetOf(input.action) !== targetOf(action)
        : input.tick <= tick;
    const inputs = [...this.recorded.value.inputs.filter(stays), { tick, action, isOwn: true }];
    this.setInputs(inputs.sort((left, right) => left.tick - right.tick));
    this.play();
  }

  forget(input: Input): void {
    this.setInputs(this.recorded.value.inputs.filter((other) => other !== input));
  }

  /** Replaces all inputs, and plays from the start. */
  follow(scenario: (typeof SCENARIOS)[number]): void {
    batch(() => {
      this.seek(START);
      this.setInputs(this.recorded.value.script[scenario]());
    });
    this.play();
  }

  private setInputs(inputs: readonly Input[]): void {
    const { script, figure } = this.recorded.value;
    this.replace(new RecordedRun(script, figure, inputs));
  }

  private now(): [tick: number, step: number] {
    const { tick, step } = this.moment.value;
    return [tick, step];
  }
}

/** Compiles the script and plays it, with the inputs of the run that it replaces. */
function record(frame: RunPanelProps, earlier?: RecordedRun): RecordedRun {
  const script = new UnitScript(frame.mod, frame.script.path);
  const figure = earlier?.figure.fits(script) ? earlier.figure : new Figure(frame, script);
  const run = new RecordedRun(script, figure, earlier?.inputs ?? script.tour());
  earlier?.script.free();
  if (earlier?.figure !== figure) earlier?.figure.core.free();
  return run;
}

function targetOf(action: UnitAction): string | number {
  return action.kind === "port" ? action.port : action.name;
}
