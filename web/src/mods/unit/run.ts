import type { Mark, Run } from "../../shell/debugger/playback";
import { isBefore, Trace, type Moment } from "../../shell/debugger/trace";
import { UnitRun, type UnitFigure, type UnitInput, type UnitLanes, type UnitScript } from "../core";

export const TICKS_PER_SECOND = 30;

/** A run grows by this much at a time, and goes on at least this long after its last input. */
const STRETCH = 10 * TICKS_PER_SECOND;
const AFTERMATH = 4 * TICKS_PER_SECOND;
const SHORTEST = 2 * STRETCH;

/** In most ticks no thread runs. A step from such a tick stops before the next statement. */
class StatementTrace extends Trace {
  override after(moment: Moment): Moment {
    const isIdle = this.stepsIn(moment.tick) === 0 && this.nextAddress(moment) !== undefined;
    return isIdle ? this.before(super.after(moment)) : super.after(moment);
  }
}

/** A script played through its inputs in advance, so that any moment of it can be shown. */
export class RecordedRun implements Run {
  readonly ticksPerSecond = TICKS_PER_SECOND;
  readonly core: UnitRun;
  readonly trace: Trace;
  readonly history: UnitLanes;
  readonly marks: Mark[];
  /** The most statements that any tick runs. */
  readonly busiest: number = 1;

  constructor(script: UnitScript, figure: UnitFigure, inputs: readonly UnitInput[]) {
    const lastInput = Math.max(0, ...inputs.map(({ tick }) => tick));
    const ticks = Math.max(SHORTEST, STRETCH * Math.ceil((lastInput + AFTERMATH) / STRETCH));
    this.core = new UnitRun(script, figure, [...inputs], ticks);
    this.trace = new StatementTrace(this.core.statements(), this.core.tickStarts());
    this.history = this.core.lanes();
    for (let tick = 0; tick < ticks; tick++) {
      this.busiest = Math.max(this.busiest, this.trace.stepsIn(tick));
    }
    this.marks = [
      ...inputs.map(({ tick }) => ({ kind: "input", at: { tick, step: 0 } })),
      ...this.history.marks,
      ...this.history.faults.map(({ at }) => ({ kind: "fault", at })),
    ].sort((left, right) => +isBefore(right.at, left.at) - +isBefore(left.at, right.at));
  }

  free(): void {
    this.core.free();
  }

  /** The address of the statement that is about to run, unless the tick has none. */
  statementAt(moment: Moment): number | undefined {
    return moment.step < this.trace.stepsIn(moment.tick)
      ? this.trace.nextAddress(moment)
      : undefined;
  }
}
