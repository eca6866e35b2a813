import { batch, computed, signal } from "@preact/signals";
import type { Mark } from "../../shell/debugger/playback";
import { START, Trace } from "../../shell/debugger/trace";
import { TorqueRun, type TorqueRow, type TorqueStep } from "../core";
import { Replay, REST, type Recorded } from "../replay/replay";
import type { RunPanelProps } from "../run";

export const MARKS = ["typed", "output", "warning", "error"] as const;
export const TABS = ["objects", "globals", "events"] as const;

interface Run extends Recorded {
  core: TorqueRun;
}

/** What the recording holds now; make it again after the recording changes. */
function runOf(core: TorqueRun): Run {
  const trace = new Trace(core.sites(), core.tickStarts());
  const points = MARKS.flatMap((kind) =>
    [...core.pointsOf(kind)].map((point) => ({ kind, point })),
  );
  const marks: Mark[] = points
    .sort((left, right) => left.point - right.point)
    .map(({ kind, point }) => ({ kind, at: trace.momentOf(point) }));
  return {
    core,
    trace,
    marks,
    ticksPerSecond: 1000 / TorqueRun.tickMilliseconds(),
    siteOf: ({ file, line }) => core.siteOf(file, line),
    placeAt: (point) => core.placeAt(point),
    stepFrom: (point, direction) => core.step(point, direction > 0 ? "over" : "back"),
  };
}

/** All the state of the panel. */
export class Session {
  readonly replay: Replay<Run>;
  readonly tab = signal<(typeof TABS)[number]>("objects");
  readonly filter = signal("");
  /** The keys of the objects that the user has opened or closed. */
  private readonly toggled = signal<readonly string[]>([]);
  /** The call that the user has picked, which counts only at its point. */
  private readonly picked = signal({ point: 0, call: 0 });

  readonly time = computed(() => this.core.time(this.point));
  readonly lineCount = computed(() => this.core.lineCount(this.point));
  readonly calls = computed(() => (this.replay.statement.value ? this.core.calls(this.point) : []));
  /** The index of the call whose line and locals are shown. */
  readonly call = computed(() => {
    const { point, call } = this.picked.value;
    return point === this.point && call < this.calls.value.length ? call : 0;
  });
  readonly locals = computed(() =>
    this.replay.statement.value ? this.core.locals(this.point, this.call.value) : [],
  );

  /** In most ticks no script runs, and the lists need not be fetched again. */
  private readonly stamp = computed(() =>
    this.replay.statement.value ? `point ${this.point}` : this.core.stepsTaken(this.point),
  );
  private readonly view = computed(() => ({ stamp: this.stamp.value, core: this.core }));
  readonly rows = computed((): TorqueRow[] => {
    const [{ core }, point] = [this.view.value, this.replay.point.peek()];
    const [tab, wanted] = [this.tab.value, this.filter.value.trim()];
    if (tab === "objects") return core.objects(point, wanted, [...this.toggled.value]);
    return core[tab](point, wanted);
  });

  constructor(readonly frame: RunPanelProps) {
    const { mod, script } = frame;
    const first = runOf(new TorqueRun(mod, script.path));
    this.replay = new Replay(frame, first, ({ core }) => runOf(core.edited(mod, script.path)));
    this.goToLoaded();
  }

  get core(): TorqueRun {
    return this.replay.recorded.value.core;
  }

  private get point(): number {
    return this.replay.point.value;
  }

  start(): () => void {
    return this.replay.start(
      computed(() => this.calls.value.slice(this.call.value).find(({ isShown }) => isShown)?.place),
    );
  }

  step(step: TorqueStep): void {
    this.replay.runTo(this.core.step(this.point, step));
  }

  /** Runs a console entry at the present moment. Throws for an unknown command. */
  enter(entry: string): void {
    const milliseconds = TorqueRun.waitOf(entry);
    if (milliseconds !== undefined) {
      this.wait(milliseconds);
      return;
    }
    this.replay.pause();
    const { core } = this;
    batch(() => {
      const done = core.enter(this.point, entry);
      this.replay.recorded.value = runOf(core);
      this.replay.runTo(done);
    });
  }

  /** Moves the clock on by at least this much, as far as a breakpoint. */
  wait(milliseconds: number): void {
    const { tick } = this.replay.moment.value;
    const wanted = tick + Math.ceil(milliseconds / TorqueRun.tickMilliseconds());
    if (wanted === tick) return;
    if (wanted >= this.replay.recorded.value.trace.end.tick) {
      this.core.reach(wanted);
      this.replay.recorded.value = runOf(this.core);
    }
    this.replay.runTo(this.replay.recorded.value.trace.indexOf({ tick: wanted, step: 0 }));
  }

  /** Runs the file from its first statement, as far as a breakpoint or its end. */
  restart(): void {
    const { replay } = this;
    const first = replay.recorded.value.placeAt(0);
    const stopsAtOnce = this.frame.breakpoints.value.some(
      ({ file, line }) => file === first?.file && line === first.line,
    );
    batch(() => {
      replay.seek(START);
      replay.runTo(stopsAtOnce ? 0 : this.loadedPoint());
    });
  }

  /** Forgets all that was typed. */
  clear(): void {
    batch(() => {
      this.replay.replace(runOf(new TorqueRun(this.frame.mod, this.frame.script.path)));
      this.goToLoaded();
    });
  }

  pickCall(call: number): void {
    this.picked.value = { point: this.point, call };
    this.replay.reveal();
  }

  toggle(key: string): void {
    const others = this.toggled.value.filter((other) => other !== key);
    this.toggled.value = others.length < this.toggled.value.length ? others : [...others, key];
  }

  private goToLoaded(): void {
    this.replay.seek({ tick: 0, step: this.loadedPoint() });
  }

  private loadedPoint(): number {
    return this.replay.recorded.value.trace.stepsAt(0, REST)[0] ?? 0;
  }
}
