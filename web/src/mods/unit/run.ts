import type { Mark } from "../../shell/debugger/playback";
import { isBefore, Trace } from "../../shell/debugger/trace";
import { UnitRun, type UnitInput, type UnitLanes, type UnitPlace, type UnitScript } from "../core";
import type { Recorded } from "../replay/replay";
import type { Place } from "../run";
import type { Figure } from "./figure";

const TICKS_PER_SECOND = 30;

/** A run grows by this much at a time, and goes on at least this long after its last input. */
const STRETCH = 10 * TICKS_PER_SECOND;
const AFTERMATH = 4 * TICKS_PER_SECOND;
const SHORTEST = 2 * STRETCH;

/** An input, and whether the user gave it or it came with a scenario. */
export interface Input extends UnitInput {
  isOwn?: boolean;
}

/** A script played through its inputs in advance, so that any moment of it can be shown. */
export class RecordedRun implements Recorded {
  readonly ticksPerSecond = TICKS_PER_SECOND;
  readonly core: UnitRun;
  readonly trace: Trace;
  readonly history: UnitLanes;
  readonly marks: Mark[];

  private readonly statements: Uint32Array;

  constructor(
    readonly script: UnitScript,
    readonly figure: Figure,
    readonly inputs: readonly Input[],
  ) {
    const lastInput = Math.max(0, ...inputs.map(({ tick }) => tick));
    const ticks = Math.max(SHORTEST, STRETCH * Math.ceil((lastInput + AFTERMATH) / STRETCH));
    this.core = new UnitRun(script, figure.core, [...inputs], ticks);
    this.statements = this.core.statements();
    this.trace = new Trace(this.statements, this.core.tickStarts());
    this.history = this.core.lanes();
    this.marks = [
      ...inputs.map(({ tick }) => ({ kind: "input", at: { tick, step: 0 } })),
      ...this.history.marks,
      ...this.history.faults.map(({ at }) => ({ kind: "fault", at })),
    ].sort((left, right) => +isBefore(right.at, left.at) - +isBefore(left.at, right.at));
  }

  siteOf({ file, line }: Place): number | undefined {
    return this.core.stopAt(file, line);
  }

  placeAt(point: number): UnitPlace | undefined {
    const address = this.statements[point];
    return address === undefined ? undefined : this.core.placeOf(address);
  }

  stepFrom(point: number, direction: 1 | -1): number {
    return Math.min(Math.max(point + direction, 0), this.statements.length);
  }
}
