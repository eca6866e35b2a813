import { batch, computed, signal } from "@preact/signals";
import { Trace } from "../../shell/debugger/trace";
import { steady } from "../../shell/signals";
import { BmclRun, type BmclAction, type BmclInput } from "../core";
import { Replay, REST, type Recorded } from "../replay/replay";
import type { RunPanelProps } from "../run";

export const MARKS = ["event", "state", "death"] as const;

/** Slow enough to follow the graph. The language leaves the length of a tick to the game. */
const TICKS_PER_SECOND = 15;

interface Run extends Recorded {
  core: BmclRun;
  /** Of the instances. */
  names: string[];
}

/** A site is a line of the one file. */
function runOf(core: BmclRun, file: string): Run {
  const sites = core.sites();
  const trace = new Trace(sites, core.tickStarts());
  const marks = MARKS.flatMap((kind) =>
    [...core.ticksOf(kind)].map((tick) => ({ kind, at: { tick: tick + 1, step: 0 } })),
  );
  const runs = (point: number) => (sites[point] ?? REST) !== REST;
  return {
    core,
    trace,
    marks: marks.sort((left, right) => left.at.tick - right.at.tick),
    ticksPerSecond: TICKS_PER_SECOND,
    names: core.names(),
    siteOf: (place) => (place.file === file ? place.line : undefined),
    placeAt: (point) => (runs(point) ? { file, line: sites[point] ?? 0 } : undefined),
    stepFrom(point, direction) {
      if (direction > 0 && runs(point)) return point + 1;
      for (let at = point + direction; at >= 0 && at < sites.length; at += direction) {
        if (runs(at)) return at;
      }
      return point;
    },
  };
}

/** All the state of the panel. */
export class Session {
  readonly replay: Replay<Run>;
  readonly inputs = signal<readonly BmclInput[]>([]);
  /** The name of the instance that the user has picked. */
  private readonly picked = signal("");

  readonly scene = computed(() => this.core.scene(...this.now()));
  /** The index of the instance that is shown: the one whose code is paused, if there is one. */
  readonly chosen = computed(() => {
    const picked = this.replay.recorded.value.names.indexOf(this.picked.value);
    return this.scene.value.paused ?? Math.max(picked, 0);
  });
  readonly graph = steady(() => this.core.graph(this.chosen.value));
  readonly instance = steady(() => this.core.instance(...this.now(), this.chosen.value));
  readonly failure = computed(() => (this.replay.isOver.value ? this.core.failure() : undefined));

  constructor(readonly frame: RunPanelProps) {
    const { mod, script } = frame;
    const record = () => this.runOf(new BmclRun(mod, script.path, [...this.inputs.value]));
    this.replay = new Replay(frame, record(), record);
    this.replay.seek({ tick: 1, step: 0 });
  }

  get core(): BmclRun {
    return this.replay.recorded.value.core;
  }

  /** Between events, the marked line is the `wait` at which the shown instance stands. */
  start(): () => void {
    const present = steady(() => {
      const instance = this.instance.value;
      const line =
        this.failure.value?.line ?? (instance?.isRemoved ? undefined : instance?.waitsAt);
      return this.replay.statement.value ?? (line ? this.placeOf(line) : undefined);
    });
    const stop = this.replay.start(present);
    if (!matchMedia("(prefers-reduced-motion: reduce)").matches) this.replay.play();
    return stop;
  }

  pick(name: string): void {
    this.picked.value = name;
  }

  goTo(line: number): void {
    this.frame.goTo(this.placeOf(line));
  }

  /** Does something now, or as soon as no script is paused. Later inputs are dropped. */
  act(action: BmclAction): void {
    const { replay } = this;
    const now = replay.moment.value;
    const tick = now.step > 0 || now.tick === 0 ? now.tick : now.tick - 1;
    const isReplaced = (input: BmclInput) =>
      input.tick === tick && input.action.kind === action.kind && action.kind !== "raise";
    const kept = this.inputs.value.filter((input) => input.tick <= tick && !isReplaced(input));
    const { trace } = replay.recorded.value;
    const lastStep = { tick, step: Math.max(trace.stepsIn(tick) - 1, 0) };
    batch(() => {
      this.setInputs([...kept, { tick, action }]);
      if (action.kind !== "raise" && tick < now.tick) return;
      // The handler of a raised event may have a breakpoint.
      const wasPlaying = replay.playing.value;
      replay.seek(lastStep);
      replay.runTo(replay.recorded.value.trace.indexOf({ tick: tick + 1, step: 0 }));
      if (wasPlaying && !replay.atBreakpoint.value) replay.play();
    });
  }

  setInputs(inputs: BmclInput[]): void {
    batch(() => {
      this.inputs.value = inputs;
      this.replay.replace(this.runOf(this.core.withInputs(inputs)));
    });
  }

  private placeOf(line: number) {
    return { file: this.frame.script.sourcePath, line };
  }

  private runOf(core: BmclRun): Run {
    return runOf(core, this.frame.script.sourcePath);
  }

  private now(): [tick: number, step: number] {
    const { tick, step } = this.replay.moment.value;
    return [tick, step];
  }
}
