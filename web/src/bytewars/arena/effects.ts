// Sparks, rings and figures. Each is drawn from its event's age alone, so time can run backwards.

import type { Body, GameEvent } from "../core";
import { scatter } from "./scatter";
import { colourOf } from "./sprites";

/** No effect lasts longer than this. */
export const EFFECT_TICKS = 40;

const SHAKE_TICKS = 12;

interface Burst {
  colour: string;
  ticks: number;
  reach: number;
  sparks: number;
  caption?: string;
}

function burstOf({ kind, enemy = "", amount }: GameEvent): Burst | undefined {
  switch (kind) {
    case "shot":
      return { colour: "#d8f9ff", ticks: 5, reach: 8, sparks: 0 };
    case "enemy-hit":
      return { colour: "#ffffff", ticks: 12, reach: 14, sparks: 6 };
    case "kill": {
      const size = enemy === "boss" ? 4 : 1;
      return {
        colour: colourOf(enemy),
        ticks: EFFECT_TICKS,
        reach: 42 * size,
        sparks: 18 * size,
        caption: `+${amount}`,
      };
    }
    case "ship-hit":
      return { colour: "#ff6b8f", ticks: 32, reach: 30, sparks: 12, caption: `−${amount}` };
    case "blocked":
      return { colour: "#5ee6ff", ticks: 16, reach: 22, sparks: 8 };
    case "repaired":
      return { colour: "#5ef0b4", ticks: 30, reach: 28, sparks: 0, caption: "+" };
    case "error":
      return { colour: "#ffd25e", ticks: EFFECT_TICKS, reach: 50, sparks: 10, caption: "!" };
    default:
      return undefined;
  }
}

export function drawEffect(
  context: CanvasRenderingContext2D,
  event: GameEvent,
  time: number,
): void {
  const burst = burstOf(event);
  if (burst) drawBurst(context, burst, event, time - event.tick);
}

/** A ship's own end. */
export function drawWreck(context: CanvasRenderingContext2D, { x, y }: Body, age: number): void {
  const burst = { colour: "#ffb675", ticks: EFFECT_TICKS, reach: 110, sparks: 48 };
  drawBurst(context, burst, { x, y, tick: 0 }, age);
}

function drawBurst(
  context: CanvasRenderingContext2D,
  burst: Burst,
  { x, y, tick }: Pick<GameEvent, "x" | "y" | "tick">,
  age: number,
): void {
  const progress = (age + 1) / burst.ticks;
  if (progress >= 1) return;
  const spread = burst.reach * (1 - (1 - progress) ** 3);
  context.strokeStyle = context.fillStyle = burst.colour;

  context.globalAlpha = (1 - progress) ** 3;
  context.lineWidth = 3 * (1 - progress);
  context.beginPath();
  context.arc(x, y, spread * 0.75, 0, 2 * Math.PI);
  context.stroke();
  context.globalAlpha = (1 - progress) ** 8 * 0.8;
  context.fill();

  context.globalAlpha = 1 - progress;
  context.lineWidth = 1.6;
  context.beginPath();
  for (let spark = 0; spark < burst.sparks; spark++) {
    const angle = scatter(tick, spark) * 2 * Math.PI;
    const head = spread * (0.35 + scatter(spark, tick + 1) * 0.85);
    const tail = head * (0.6 + 0.38 * progress);
    context.moveTo(x + Math.cos(angle) * tail, y + Math.sin(angle) * tail);
    context.lineTo(x + Math.cos(angle) * head, y + Math.sin(angle) * head);
  }
  context.stroke();

  if (burst.caption) context.fillText(burst.caption, x, y - 14 - progress * 16);
  context.globalAlpha = 1;
}

/** How hard the player's ship has just been hit, from 0 to 1. */
export function shock(events: readonly GameEvent[], time: number): number {
  const hit = events.findLast(({ kind, ship }) => kind === "ship-hit" && ship === 0);
  return hit ? Math.max(0, Math.min(1 - (time - hit.tick) / SHAKE_TICKS, 1)) : 0;
}
