import { playSound, type Voice } from "../shell/sound";
import type { GameEvent } from "./core";

function voice(
  wave: Voice["wave"],
  fromHertz: number,
  toHertz: number,
  seconds: number,
  volume: number,
): Voice {
  return { wave, fromHertz, toHertz, seconds, volume };
}

function tune(wave: Voice["wave"], pitches: number[], beatSeconds: number): Voice[] {
  return pitches.map((pitch, beat) => ({
    ...voice(wave, pitch, pitch, beatSeconds * 2.5, 0.1),
    delaySeconds: beat * beatSeconds,
  }));
}

const EVENT_SOUNDS: Record<GameEvent["kind"], Voice[]> = {
  shot: [voice("square", 880, 220, 0.1, 0.03)],
  "enemy-shot": [voice("triangle", 420, 260, 0.08, 0.025)],
  "enemy-hit": [voice("triangle", 320, 160, 0.06, 0.08)],
  kill: [voice("noise", 2400, 120, 0.35, 0.25)],
  "ship-hit": [voice("sawtooth", 190, 45, 0.3, 0.16), voice("noise", 900, 100, 0.25, 0.2)],
  "shield-up": [voice("sine", 260, 780, 0.18, 0.08)],
  blocked: [voice("sine", 1500, 1100, 0.14, 0.08)],
  repaired: tune("sine", [660, 990], 0.07),
  wave: tune("triangle", [392, 523], 0.1),
  error: tune("square", [180, 120], 0.14),
  victory: tune("triangle", [523, 659, 784, 1047], 0.12),
  defeat: tune("sawtooth", [311, 262, 208, 156], 0.16),
  draw: tune("triangle", [392, 392], 0.16),
};

/** Each kind sounds once, however many such events one frame passes. */
export function playEvents(events: readonly GameEvent[]): void {
  for (const kind of new Set(events.map(({ kind }) => kind))) playSound(EVENT_SOUNDS[kind]);
}

export function playCountdown(beatsLeft: number): void {
  playSound(tune("square", [beatsLeft > 0 ? 440 : 880], 0.08));
}
