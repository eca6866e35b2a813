import { partitionPoint } from "../search";

/** A point in a run: `tick` whole ticks have passed, and then `step` more instructions. */
export interface Moment {
  tick: number;
  step: number;
}

export const START: Moment = { tick: 0, step: 0 };

export function isBefore(left: Moment, right: Moment): boolean {
  return left.tick < right.tick || (left.tick === right.tick && left.step < right.step);
}

export function isSame(left: Moment, right: Moment): boolean {
  return left.tick === right.tick && left.step === right.step;
}

/**
 * Every instruction of a whole run, in order. Steps and breakpoints, in either direction, are
 * look-ups in it; the machine is needed only to show the state at the moment found.
 */
export class Trace {
  /** The moment at which the run is over. */
  readonly end: Moment;

  /** `tickStarts` holds the index in `addresses` at which each tick starts, and then the total. */
  constructor(
    private readonly addresses: Uint32Array,
    private readonly tickStarts: Uint32Array,
  ) {
    this.end = { tick: tickStarts.length - 1, step: 0 };
  }

  /** The address of the instruction that runs next. */
  nextAddress(moment: Moment): number | undefined {
    return this.addresses[this.indexOf(moment)];
  }

  /** How many instructions a tick runs. */
  stepsIn(tick: number): number {
    return tick < 0 || tick >= this.end.tick ? 0 : this.startOf(tick + 1) - this.startOf(tick);
  }

  /** The addresses that the latest busy tick has run by `moment`. */
  trail(moment: Moment): Set<number> {
    const index = this.indexOf(moment);
    if (index === 0) return new Set();
    return new Set(this.addresses.subarray(this.startOf(this.momentOf(index - 1).tick), index));
  }

  /** How often the whole run executes each address, up to the highest that it does. */
  counts(): Uint32Array {
    let highest = 0;
    for (const address of this.addresses) highest = Math.max(highest, address);
    const counts = new Uint32Array(highest + 1);
    for (const address of this.addresses) counts[address] = (counts[address] ?? 0) + 1;
    return counts;
  }

  /** The moment after the next instruction, with any rest that follows it over. */
  after(moment: Moment): Moment {
    const index = this.indexOf(moment) + 1;
    return index < this.addresses.length ? this.momentOf(index) : this.end;
  }

  /** The moment before the last instruction. */
  before(moment: Moment): Moment {
    const index = this.indexOf(moment) - 1;
    return index >= 0 ? this.momentOf(index) : START;
  }

  /** The moment at which a tick is about to run an address for the first time. */
  firstRun(tick: number, address: number): Moment {
    return { tick, step: this.addresses.indexOf(address, this.startOf(tick)) - this.startOf(tick) };
  }

  /** Every step of a tick that runs an address. */
  stepsAt(tick: number, address: number): number[] {
    const addresses = this.addresses.subarray(this.startOf(tick), this.startOf(tick + 1));
    const steps: number[] = [];
    for (let step = -1; (step = addresses.indexOf(address, step + 1)) >= 0;) steps.push(step);
    return steps;
  }

  /** The first moment after `from`, up to `limit`, at which one of `stops` is about to run. */
  nextStop(from: Moment, limit: Moment, stops: ReadonlySet<number>): Moment | undefined {
    if (stops.size === 0) return undefined;
    for (let index = this.indexOf(from); index <= this.indexOf(limit); index++) {
      if (!stops.has(this.addresses[index] ?? -1)) continue;
      const moment = this.momentOf(index);
      if (isBefore(from, moment) && !isBefore(limit, moment)) return moment;
    }
    return undefined;
  }

  /** The last moment before `from` at which one of `stops` is about to run. */
  previousStop(from: Moment, stops: ReadonlySet<number>): Moment | undefined {
    const earlier = this.addresses.subarray(0, this.indexOf(from));
    const index = earlier.findLastIndex((address) => stops.has(address));
    return index < 0 ? undefined : this.momentOf(index);
  }

  /** How many instructions run before a moment. */
  indexOf({ tick, step }: Moment): number {
    return this.startOf(tick) + step;
  }

  /** The moment before the instruction with an index; past the last, the end. */
  momentOf(index: number): Moment {
    const tick = partitionPoint(this.end.tick, (tick) => this.startOf(tick + 1) > index);
    return { tick, step: index - this.startOf(tick) };
  }

  private startOf(tick: number): number {
    return this.tickStarts[tick] ?? this.addresses.length;
  }
}
