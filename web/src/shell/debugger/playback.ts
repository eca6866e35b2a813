import { batch, computed, signal, type ReadonlySignal } from "@preact/signals";
import { isBefore, isSame, START, type Moment, type Trace } from "./trace";

/** Something that happened, as the timeline shows it. */
export interface Mark {
  at: Moment;
  /** Its class in the workspace's styles. */
  kind: string;
}

/** A whole run, recorded before it is shown. */
export interface Run {
  trace: Trace;
  /** In order of time. */
  marks: Mark[];
  ticksPerSecond: number;
}

/** Multiples of real time. Zero goes one instruction at a time, slowly enough to read. */
export const SPEEDS = [0, 0.25, 0.5, 1, 2, 4, 8];

const SLOW_INSTRUCTIONS_PER_SECOND = 3;

/** A longer gap between frames, as after a hidden tab, is not caught up on. */
const MAX_FRAME_SECONDS = 0.1;

/** Moves through a recorded run, by itself or a step at a time. */
export class Playback {
  readonly moment = signal(START);
  readonly playing = signal(false);
  readonly speed = signal(1);
  /** How far play has gone towards the next tick, from 0 to 1, for smooth drawing. */
  readonly fraction = signal(0);
  readonly isOver = computed(() => !isBefore(this.moment.value, this.run.value.trace.end));
  /** Whether play stopped here because of a breakpoint. */
  readonly atBreakpoint = signal(false);

  private frameRequest = 0;
  /** Ticks, or at the slowest speed instructions, that are due but not yet played. */
  private due = 0;

  /** `onPlayed` hears of the ticks that play passes, but not of steps or seeks. */
  constructor(
    readonly run: ReadonlySignal<Run>,
    protected readonly breakpoints: ReadonlySignal<ReadonlySet<number>>,
    private readonly onPlayed: (fromTick: number, toTick: number) => void,
  ) {}

  /** Plays on from here, or from the start if the run is over. */
  play(): void {
    if (this.isOver.value) this.seek(START);
    if (this.playing.value) return;
    // Play leaves the breakpoint that it stopped at, but must not miss one on the first instruction.
    const first = this.trace.nextAddress(START) ?? -1;
    const isFresh = isSame(START, this.moment.value) && !this.atBreakpoint.value;
    this.atBreakpoint.value = isFresh && this.breakpoints.value.has(first);
    if (this.atBreakpoint.value) return;
    this.playing.value = true;
    let lastTime: number | undefined;
    const frame = (time: number) => {
      this.frameRequest = requestAnimationFrame(frame);
      const seconds = Math.min((time - (lastTime ?? time)) / 1000, MAX_FRAME_SECONDS);
      lastTime = time;
      batch(() => this.advance(seconds));
    };
    this.frameRequest = requestAnimationFrame(frame);
  }

  pause(): void {
    cancelAnimationFrame(this.frameRequest);
    this.due = 0;
    this.playing.value = false;
    this.fraction.value = 0;
  }

  toggle(): void {
    if (this.playing.value) this.pause();
    else this.play();
  }

  /** Pauses at a moment, or at the end of the run if that comes first. */
  seek(moment: Moment): void {
    batch(() => {
      this.pause();
      this.atBreakpoint.value = false;
      const target = isBefore(moment, this.trace.end) ? moment : this.trace.end;
      if (!isSame(target, this.moment.value)) this.moment.value = target;
    });
  }

  stepInstruction(direction: 1 | -1): void {
    this.seek(this.trace[direction > 0 ? "after" : "before"](this.moment.value));
  }

  /** From inside a tick, a step back goes to the start of that tick. */
  stepTick(direction: 1 | -1): void {
    const { tick, step } = this.moment.value;
    this.seek({ tick: direction < 0 && step > 0 ? tick : Math.max(0, tick + direction), step: 0 });
  }

  stepMark(direction: 1 | -1): void {
    const now = this.moment.value;
    const { marks } = this.run.value;
    if (direction > 0) this.seek(marks.find(({ at }) => isBefore(now, at))?.at ?? this.trace.end);
    else this.seek(marks.findLast(({ at }) => isBefore(at, now))?.at ?? START);
  }

  /** Goes back to the last breakpoint that was passed, or else to the start. */
  reverse(): void {
    const stop = this.trace.previousStop(this.moment.value, this.breakpoints.value);
    this.seek(stop ?? START);
    this.atBreakpoint.value = stop !== undefined;
  }

  private get trace(): Trace {
    return this.run.value.trace;
  }

  private advance(seconds: number): void {
    const speed = this.speed.value;
    this.due += seconds * (speed * this.run.value.ticksPerSecond || SLOW_INSTRUCTIONS_PER_SECOND);
    const whole = Math.floor(this.due);
    this.due -= whole;
    this.fraction.value = speed === 0 ? 0 : this.due;
    if (whole === 0) return;

    const from = this.moment.value;
    const tick = Math.min(from.tick + whole, this.trace.end.tick);
    const target = speed === 0 ? this.trace.after(from) : { tick, step: 0 };
    const stop = this.trace.nextStop(from, target, this.breakpoints.value);
    this.moment.value = stop ?? target;
    this.atBreakpoint.value = stop !== undefined;
    this.onPlayed(from.tick, this.moment.value.tick);
    if (stop || this.isOver.value) this.pause();
  }
}
