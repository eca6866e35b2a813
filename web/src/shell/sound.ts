import { aFlag, remembered } from "./storage";

/** One synthesised voice that slides from one pitch to another while it fades. */
export interface Voice {
  /** An oscillator's shape, or noise through a filter that the pitch tunes. */
  wave: "sine" | "square" | "sawtooth" | "triangle" | "noise";
  fromHertz: number;
  toHertz: number;
  seconds: number;
  volume: number;
  delaySeconds?: number;
}

export const muted = remembered("muted", aFlag, false);

const SILENCE = 0.0001;

let output: { context: AudioContext; noise: AudioBuffer } | undefined;

function openOutput() {
  const context = new AudioContext();
  const noise = context.createBuffer(1, context.sampleRate, context.sampleRate);
  noise.copyToChannel(
    Float32Array.from({ length: noise.length }, () => Math.random() * 2 - 1),
    0,
  );
  return { context, noise };
}

/** Plays the voices together, unless sound is muted. */
export function playSound(voices: readonly Voice[]): void {
  if (muted.peek()) return;
  const { context, noise } = (output ??= openOutput());
  if (context.state === "suspended") void context.resume();
  for (const voice of voices) {
    const start = context.currentTime + (voice.delaySeconds ?? 0);
    const end = start + voice.seconds;
    const tuned =
      voice.wave === "noise"
        ? new BiquadFilterNode(context)
        : new OscillatorNode(context, { type: voice.wave });
    const source =
      tuned instanceof OscillatorNode
        ? tuned
        : new AudioBufferSourceNode(context, { buffer: noise, loop: true });
    if (source !== tuned) source.connect(tuned);
    tuned.frequency.setValueAtTime(voice.fromHertz, start);
    tuned.frequency.exponentialRampToValueAtTime(voice.toHertz, end);
    const fade = new GainNode(context);
    fade.gain.setValueAtTime(voice.volume, start).exponentialRampToValueAtTime(SILENCE, end);
    tuned.connect(fade).connect(context.destination);
    source.start(start);
    source.stop(end);
  }
}
