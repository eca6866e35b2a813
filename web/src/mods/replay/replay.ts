import { batch, computed, signal, type ReadonlySignal, type Signal } from "@preact/signals";
import { Playback, type Run } from "../../shell/debugger/playback";
import { isBefore, isSame, type Moment, type Trace } from "../../shell/debugger/trace";
import type { Place, RunPanelProps } from "../run";

/** In a trace, the site of a point at which no script runs. Every tick has one. */
export const REST = 0xffffffff;

/** After a rerun that took longer than this, the next waits for a pause in the typing. */
const QUICK_MILLISECONDS = 40;
const TYPING_PAUSE_MILLISECONDS = 400;

/** A run whose steps are statements and rests. A *point* is the index of one in the trace. */
export interface Recorded extends Run {
  core: { free: () => void };
  /** The site that a breakpoint stops at. */
  siteOf: (place: Place) => number | undefined;
  /** The statement that is about to run. */
  placeAt: (point: number) => Place | undefined;
  /** Where the transport's smallest step leads. */
  stepFrom: (point: number, direction: 1 | -1) => number;
}

/** Plays a script's run, and records it again after each edit. */
export class Replay<R extends Recorded> extends Playback {
  /** The latest run of a source that compiled. */
  readonly recorded: Signal<R>;
  /** Whether the source has moved on, and does not compile. */
  readonly isStale = signal(false);
  readonly point = computed(() => this.recorded.value.trace.indexOf(this.moment.value));
  readonly statement = computed(() => this.recorded.value.placeAt(this.point.value));

  private present: ReadonlySignal<Place | undefined> = this.statement;
  private rerunMilliseconds = 0;
  private rerunTimer: ReturnType<typeof setTimeout> | undefined;

  /** `rerun` throws if the source does not compile. */
  constructor(
    readonly frame: RunPanelProps,
    first: R,
    private readonly rerun: (earlier: R) => R,
  ) {
    const recorded = signal(first);
    const stops = computed(
      () => new Set(frame.breakpoints.value.flatMap((place) => recorded.value.siteOf(place) ?? [])),
    );
    super(recorded, stops, () => undefined);
    this.recorded = recorded;
  }

  /** Links the run to the editor, which marks `present`. Gives the function that ends it all. */
  start(present: ReadonlySignal<Place | undefined>): () => void {
    this.present = computed(() => (this.isStale.value ? undefined : present.value));
    let revision = this.frame.revision.peek();
    const followed = computed(() => {
      const isSlow = this.playing.value && this.speed.value === 0;
      return (isSlow || this.atBreakpoint.value) && this.moment.value;
    });
    const links = [
      this.present.subscribe((place) => this.frame.showPresent(place)),
      followed.subscribe((moment) => moment && this.reveal()),
      this.frame.revision.subscribe((latest) => {
        if (latest !== revision) this.noteEdit();
        revision = latest;
      }),
    ];
    return () => {
      for (const unlink of links) unlink();
      clearTimeout(this.rerunTimer);
      this.pause();
      this.frame.showPresent(undefined);
      this.recorded.peek().core.free();
    };
  }

  /** Puts a run in place of the present one, at the same moment or as near to it as it has one. */
  replace(run: R): void {
    const earlier = this.recorded.value;
    const moment = nearest(this.moment.value, earlier.trace, run.trace);
    batch(() => {
      this.recorded.value = run;
      if (!isSame(moment, this.moment.value)) {
        this.atBreakpoint.value = false;
        this.moment.value = moment;
      }
    });
    if (earlier.core !== run.core) earlier.core.free();
  }

  /** Pauses at a point, or at a breakpoint on the way forward to it, and shows the line. */
  runTo(point: number): void {
    const { trace } = this.recorded.value;
    const [from, target] = [this.moment.value, trace.momentOf(point)];
    const stop = isBefore(from, target)
      ? trace.nextStop(from, target, this.breakpoints.value)
      : undefined;
    const isInterrupted = stop !== undefined && isBefore(stop, target);
    this.seek(isInterrupted ? stop : target);
    this.atBreakpoint.value = isInterrupted;
    this.reveal();
  }

  /** Pauses at a point, and shows the line. */
  visit(point: number): void {
    this.seek(this.recorded.value.trace.momentOf(point));
    this.reveal();
  }

  /** Scrolls the editor to the marked line. */
  reveal(): void {
    if (this.present.value) this.frame.showPresent(this.present.value, true);
  }

  override stepInstruction(direction: 1 | -1): void {
    this.runTo(this.recorded.value.stepFrom(this.point.value, direction));
  }

  private noteEdit(): void {
    clearTimeout(this.rerunTimer);
    // The wait grows with the cost, so that one rerun that was slow by chance delays little.
    const wait = 2 * (this.rerunMilliseconds - QUICK_MILLISECONDS);
    if (wait <= 0) this.recordAgain();
    else
      this.rerunTimer = setTimeout(
        () => this.recordAgain(),
        Math.min(wait, TYPING_PAUSE_MILLISECONDS),
      );
  }

  private recordAgain(): void {
    const started = performance.now();
    let run: R | undefined;
    try {
      run = this.rerun(this.recorded.value);
    } catch (error) {
      // The editor shows the errors of a source.
      if (error instanceof WebAssembly.RuntimeError) throw error;
    }
    this.isStale.value = run === undefined;
    if (!run) return;
    this.replace(run);
    this.rerunMilliseconds = performance.now() - started;
  }
}

/** From a rest, this is the rest that has as many before it in its tick. */
function nearest(moment: Moment, earlier: Trace, later: Trace): Moment {
  const { tick, step } = moment;
  if (tick >= later.end.tick) return later.end;
  if (earlier.nextAddress(moment) !== REST) {
    return { tick, step: Math.max(0, Math.min(step, later.stepsIn(tick) - 1)) };
  }
  const rests = later.stepsAt(tick, REST);
  return { tick, step: rests[earlier.stepsAt(tick, REST).indexOf(step)] ?? rests.at(-1) ?? 0 };
}
