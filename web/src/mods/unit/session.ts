import { batch, computed, signal, type ReadonlySignal } from "@preact/signals";
import { Playback } from "../../shell/debugger/playback";
import { START, type Moment } from "../../shell/debugger/trace";
import { owned, steady } from "../../shell/signals";
import { UnitFigure, type UnitAction, type UnitInput, type UnitScript } from "../core";
import type { RunPanelProps } from "../run";
import { RecordedRun } from "./run";

/** The ready-made lists of inputs. */
export const SCENARIOS = ["tour", "life", "birth"] as const;
export type Scenario = (typeof SCENARIOS)[number];

export const TABS = ["controls", "threads", "pieces", "inputs"] as const;

/** An input, and whether the user gave it or it came with a scenario. */
export interface Input extends UnitInput {
  isOwn?: boolean;
}

/** Tells of the steps that go to a statement, as opposed to a tick. */
class StatementPlayback extends Playback {
  onStep: () => void = () => undefined;

  override stepInstruction(direction: 1 | -1): void {
    super.stepInstruction(direction);
    this.onStep();
  }

  override stepMark(direction: 1 | -1): void {
    super.stepMark(direction);
    this.onStep();
  }
}

/** All the state of the panel: a script, its model, its inputs, and the run that they give. */
export class Session {
  readonly inputs = signal<readonly Input[]>([]);
  readonly tab = signal<(typeof TABS)[number]>("controls");
  /** The index of the model's piece that is picked out. */
  readonly chosenPiece = signal<number | undefined>(undefined);
  /** Why the mod's model cannot be shown. */
  readonly modelError = signal<string | undefined>(undefined);
  readonly textureErrors = signal<readonly string[]>([]);

  readonly controls = steady(() => this.script.value.controls());
  private readonly pieceNames = steady(() => this.script.value.pieces());
  /** An edit of the script reads no model and no texture again. */
  readonly figure = owned(() => this.findModel() ?? this.makeBoxes());
  readonly pieces = computed(() => this.figure.value.pieces());

  readonly run = owned(
    () => new RecordedRun(this.script.value, this.figure.value, this.inputs.value),
  );
  private readonly stops = computed(() => {
    const { core } = this.run.value;
    const places = this.frame.breakpoints.value;
    return new Set(places.flatMap(({ file, line }) => core.stopAt(file, line) ?? []));
  });
  readonly playback = new StatementPlayback(this.run, this.stops, () => undefined);

  readonly scene = computed(() => this.run.value.core.scene(...this.now()));
  readonly state = computed(() => this.run.value.core.state(...this.now()));
  readonly poses = computed(() => this.run.value.core.poses(...this.now()));
  /** Why nothing runs any more, once that is so. */
  readonly ending = computed(() => {
    const { ending } = this.run.value.history;
    return ending && ending.tick < this.playback.moment.value.tick ? ending : undefined;
  });

  /** In fast play the eye cannot follow the statements, and a broken source has other lines. */
  private readonly present = computed(() => {
    const { playing, speed, moment } = this.playback;
    if ((playing.value && speed.value > 0) || this.isStale.value) return undefined;
    const address = this.run.value.statementAt(moment.value);
    return address === undefined ? undefined : this.run.value.core.placeOf(address);
  });

  private readonly faults = steady(() =>
    (this.isStale.value ? [] : this.run.value.history.faults).flatMap(
      ({ place, severity, message, help }) =>
        place ? { ...place, severity, message, hints: help } : [],
    ),
  );

  /** `script` is the latest that compiled, and `isStale` tells whether the source has moved on. */
  constructor(
    readonly frame: RunPanelProps,
    private readonly script: ReadonlySignal<UnitScript>,
    readonly isStale: ReadonlySignal<boolean>,
  ) {
    this.inputs.value = script.peek().tour();
    this.playback.onStep = () => this.revealPresent();
  }

  /** Links the run to the editor. Gives the function that ends the session. */
  start(): () => void {
    const { playback } = this;
    const breakpointHit = computed(() => playback.atBreakpoint.value && playback.moment.value);
    const links = [
      this.present.subscribe((place) => this.frame.showPresent(place)),
      this.faults.subscribe(this.frame.showFaults),
      this.run.subscribe(() => this.keepMoment()),
      playback.moment.subscribe(() => {
        if (playback.playing.value && playback.speed.value === 0) this.revealPresent();
      }),
      breakpointHit.subscribe((moment) => moment && this.revealPresent()),
    ];
    if (!matchMedia("(prefers-reduced-motion: reduce)").matches) playback.play();
    return () => {
      for (const unlink of links) unlink();
      playback.pause();
      this.frame.showPresent(undefined);
      this.frame.showFaults([]);
      this.run.peek().free();
      this.figure.peek().free();
    };
  }

  /** Does something to the unit now, in place of what the scenario has still to come, and plays. */
  tell(action: UnitAction): void {
    const now = this.playback.moment.value;
    const tick = now.step > 0 ? now.tick + 1 : now.tick;
    const stays = (input: Input) =>
      input.isOwn
        ? input.tick !== tick || targetOf(input.action) !== targetOf(action)
        : input.tick <= tick;
    const inputs = [...this.inputs.value.filter(stays), { tick, action, isOwn: true }];
    this.inputs.value = inputs.sort((left, right) => left.tick - right.tick);
    this.playback.play();
  }

  forget(input: Input): void {
    this.inputs.value = this.inputs.value.filter((other) => other !== input);
  }

  /** Replaces all inputs, and plays from the start. */
  follow(scenario: Scenario): void {
    batch(() => {
      this.inputs.value = this.script.value[scenario]();
      this.playback.seek(START);
    });
    this.playback.play();
  }

  /** Pauses before a statement, and shows it. */
  visit(moment: Moment): void {
    this.playback.seek(moment);
    this.revealPresent();
  }

  private revealPresent(): void {
    if (!this.present.value) return;
    this.frame.showPresent(this.present.value, true);
    this.tab.value = "threads";
  }

  private now(): [tick: number, step: number] {
    const { tick, step } = this.playback.moment.value;
    return [tick, step];
  }

  /** A new run is shown at the same moment, or as near to it as it has one. */
  private keepMoment(): void {
    const { tick, step } = this.playback.moment.value;
    const { trace } = this.run.value;
    const last = Math.max(trace.stepsIn(tick) - 1, 0);
    if (step > last || tick > trace.end.tick) this.playback.seek({ tick, step: last });
  }

  private findModel(): UnitFigure | undefined {
    dependOn(this.frame.filesRevision);
    try {
      this.modelError.value = undefined;
      return UnitFigure.find(this.frame.mod, this.script.peek());
    } catch (error) {
      this.modelError.value = error instanceof Error ? error.message : String(error);
      return undefined;
    }
  }

  private makeBoxes(): UnitFigure {
    dependOn(this.pieceNames);
    return UnitFigure.boxes(this.script.peek());
  }
}

function targetOf(action: UnitAction): string | number {
  return action.kind === "port" ? action.port : action.name;
}

/** Makes the present computation run again when a signal changes. */
function dependOn<T>(source: ReadonlySignal<T>): T {
  return source.value;
}
