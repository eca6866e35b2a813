import type { Body, Bullet, Enemy, Field, Ship } from "../core";
import type { Match } from "../match";
import { reference } from "../reference";
import { drawEffect, drawWreck, EFFECT_TICKS, shock } from "./effects";
import { scatter } from "./scatter";
import { drawBackdrop, drawStars } from "./sky";
import { colourOf, Sprites } from "./sprites";

/** All that one picture of the field depends on. */
export interface Scene {
  field: Field;
  /** How far play has gone towards the next tick. */
  fraction: number;
  /** The ticks since the match ended. */
  afterglow: number;
  match: Match;
  /** The bullet under the pointer. */
  picked: Bullet | undefined;
}

const SHIP_SIZE = 16;
const SHIELD_RADIUS = 23;

/** An enemy shows that it is about to attack for this long. */
const WARNING_TICKS = 18;

const prefersStillness = matchMedia("(prefers-reduced-motion: reduce)");

/** Draws the field on a canvas of one size. */
export class Painter {
  private readonly context: CanvasRenderingContext2D;
  private readonly scale: number;
  private readonly sprites: Sprites;
  private backdrop: { level: number; image: OffscreenCanvas } | undefined;
  private fraction = 0;

  constructor(
    canvas: HTMLCanvasElement,
    private readonly pixels: number,
  ) {
    canvas.width = canvas.height = pixels;
    const context = canvas.getContext("2d", { alpha: false });
    if (!context) throw new Error("this browser cannot draw on a canvas");
    this.context = context;
    context.font = "700 11px ui-monospace, monospace";
    context.textAlign = "center";
    this.scale = pixels / reference.peek().fieldSize;
    this.sprites = new Sprites(this.scale);
  }

  paint({ field, fraction, afterglow, match, picked }: Scene): void {
    const { context, scale } = this;
    const time = field.tick + fraction;
    const events = match.eventsBetween(field.tick - EFFECT_TICKS, field.tick);
    this.fraction = fraction;

    if (this.backdrop?.level !== match.level) {
      this.backdrop = { level: match.level, image: drawBackdrop(this.pixels, match.level) };
    }
    context.resetTransform();
    context.drawImage(this.backdrop.image, 0, 0);
    context.scale(scale, scale);
    drawStars(context, prefersStillness.matches ? 0 : time);

    // A paused field must be where the numbers say it is, so it shakes only in play.
    const shake = fraction > 0 && !prefersStillness.matches ? shock(events, time) * 7 : 0;
    context.translate(
      (scatter(field.tick, 0) - 0.5) * shake,
      (scatter(field.tick, 1) - 0.5) * shake,
    );
    for (const repair of field.repairs) this.stamp("repair", 9, repair);
    for (const enemy of field.enemies) this.drawEnemy(enemy);
    for (const bullet of field.bullets) this.drawBullet(bullet, time);
    field.ships.forEach((ship, index) =>
      this.drawShip(ship, index === 0 ? "ship" : "rival", field.tick),
    );
    for (const event of events) drawEffect(context, event, time + afterglow);
    for (const ship of field.ships) if (ship.health === 0) drawWreck(context, ship, afterglow);
    if (picked) this.ring(picked, 13, "#ffd25e", 1.5);
  }

  private place({ x, y, dx, dy }: Body): [number, number] {
    return [x + dx * this.fraction, y + dy * this.fraction];
  }

  private stamp(name: string, radius: number, body: Body, angle = 0): void {
    this.sprites.stamp(this.context, name, radius, ...this.place(body), angle);
  }

  private ring(body: Body, radius: number, colour: string, width: number): void {
    const { context } = this;
    context.strokeStyle = colour;
    context.lineWidth = width;
    context.beginPath();
    context.arc(...this.place(body), radius, 0, 2 * Math.PI);
    context.stroke();
  }

  private drawShip(ship: Ship, name: string, tick: number): void {
    if (ship.health === 0) return;
    const { context } = this;
    const [x, y] = this.place(ship);
    const flame = (20 + scatter(tick, 2) * 7 - ship.dy * ship.facing * 2) * ship.facing;
    for (const [colour, share] of [
      ["#ff9a3d90", 1],
      ["#fff3c4", 0.75],
    ] as const) {
      context.fillStyle = colour;
      context.beginPath();
      context.moveTo(x - 4.5 * share ** 2, y + 10 * ship.facing);
      context.lineTo(x + 4.5 * share ** 2, y + 10 * ship.facing);
      context.lineTo(x - ship.dx, y + flame * share);
      context.fill();
    }
    this.stamp(
      name,
      SHIP_SIZE,
      ship,
      (ship.facing < 0 ? Math.PI : 0) + ship.dx * ship.facing * 0.03,
    );
    if (ship.shield === 0) return;
    context.globalAlpha = 0.35 + 0.65 * ship.shield;
    this.ring(ship, SHIELD_RADIUS, colourOf(name), 2);
    context.fillStyle = `${colourOf(name)}28`;
    context.fill();
    context.globalAlpha = 1;
  }

  private drawEnemy(enemy: Enemy): void {
    const { context } = this;
    const { kind, radius, health, reload, dx, dy } = enemy;
    this.stamp(kind, radius, enemy, kind === "diver" && dy > 0 ? -Math.atan2(dx, dy) : 0);
    if (reload < WARNING_TICKS) {
      context.globalAlpha = 0.7 * (1 - reload / WARNING_TICKS);
      this.ring(enemy, radius + 3 + reload * 0.6, "#ff4d6d", 1);
      context.globalAlpha = 1;
    }
    if (health === 1) return;
    const [x, y] = this.place(enemy);
    context.fillStyle = "#ffffff30";
    context.fillRect(x - radius, y - radius - 6, 2 * radius, 2.5);
    context.fillStyle = colourOf(kind);
    context.fillRect(x - radius, y - radius - 6, 2 * radius * health, 2.5);
  }

  private drawBullet(bullet: Bullet, time: number): void {
    if (bullet.shooter === "ship") this.stamp("bolt", 10, bullet);
    else if (bullet.shooter === "rival") this.stamp("rival-bolt", 10, bullet, Math.PI);
    else if (bullet.shooter === "storm") this.stamp("meteor", 5, bullet, time * 0.1);
    else this.stamp("pellet", 3.5, bullet);
  }
}
