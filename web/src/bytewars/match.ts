import type { Mark, Run } from "../shell/debugger/playback";
import { Trace, type Moment } from "../shell/debugger/trace";
import type { Language } from "../shell/language";
import { partitionPoint } from "../shell/search";
import { Recording, type GameEvent, type Snapshot } from "./core";
import { reference } from "./reference";

/** A whole match, played in advance so that any moment of it can be shown. */
export class Match implements Run {
  readonly trace: Trace;
  readonly marks: Mark[];
  readonly ticksPerSecond = reference.peek().ticksPerSecond;

  private readonly recording: Recording;
  private readonly events: GameEvent[];

  constructor(
    source: string,
    optimize: boolean,
    readonly level: number,
    seed: string,
    rival: string | undefined,
  ) {
    this.recording = new Recording(source, optimize, level, BigInt(seed), rival);
    this.trace = new Trace(this.recording.addresses(), this.recording.tickStarts());
    this.events = this.recording.events();
    this.marks = this.events.flatMap((event) => this.markOf(event) ?? []);
  }

  free(): void {
    this.recording.free();
  }

  snapshot({ tick, step }: Moment, language: Language): Snapshot {
    return this.recording.snapshot(tick, step, language);
  }

  /** What happens after `fromTick`, up to and including `toTick`. */
  eventsBetween(fromTick: number, toTick: number): GameEvent[] {
    const after = (tick: number) =>
      partitionPoint(this.events.length, (index) => (this.events[index]?.tick ?? 0) > tick);
    return this.events.slice(after(fromTick), after(toTick));
  }

  replayFile(name: string, rivalName: string): string {
    return this.recording.replayFile(name, rivalName);
  }

  private markOf({ kind, tick, ship }: GameEvent): Mark | undefined {
    const at = { tick, step: 0 };
    if (kind === "kill" || kind === "wave") return { kind, at };
    if (kind === "ship-hit") return { kind: ship === 0 ? "hit" : "kill", at };
    return kind === "error" && ship === 0 ? { kind, at } : undefined;
  }
}
