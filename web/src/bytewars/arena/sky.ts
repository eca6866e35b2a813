import { reference } from "../reference";
import { scatter } from "./scatter";
import { surface } from "./sprites";

/** The hue of the duel's sky, and then of each level's. */
const HUES = [195, 215, 250, 175, 232, 155, 268];

const GRID = 40;
const STARS = 70;

/** The parts of the sky that do not move: clouds, a planet, a grid and the ship's front line. */
export function drawBackdrop(pixels: number, level: number): OffscreenCanvas {
  const { fieldSize, frontLine } = reference.peek();
  const hue = HUES[level % HUES.length] ?? 0;
  const context = surface(pixels, pixels);
  context.scale(pixels / fieldSize, pixels / fieldSize);
  const glow = (x: number, y: number, inner: number, outer: number, from: string, to: string) => {
    const gradient = context.createRadialGradient(x, y, inner, x, y, outer);
    gradient.addColorStop(0, from);
    gradient.addColorStop(1, to);
    context.fillStyle = gradient;
  };

  context.fillStyle = `hsl(${hue} 55% 5%)`;
  context.fillRect(0, 0, fieldSize, fieldSize);
  for (let cloud = 0; cloud < 7; cloud++) {
    const [x = 0, y = 0, reach = 0] = [0, 1, 2].map(
      (part) => scatter(level * 7 + cloud, part) * fieldSize,
    );
    const tint = `${hue + cloud * 12 - 36} 80% 42%`;
    glow(x, y, 0, 110 + reach / 3, `hsl(${tint} / 0.13)`, `hsl(${tint} / 0)`);
    context.fillRect(0, 0, fieldSize, fieldSize);
  }

  const [planetX, planetY, radius] = [
    fieldSize * (level % 2 ? 0.78 : 0.22),
    fieldSize * 1.62,
    fieldSize * 0.76,
  ];
  glow(
    planetX,
    planetY,
    radius,
    radius + 34,
    `hsl(${hue} 90% 60% / 0.28)`,
    `hsl(${hue} 90% 60% / 0)`,
  );
  context.fillRect(0, 0, fieldSize, fieldSize);
  glow(planetX, planetY, radius - 60, radius, `hsl(${hue} 60% 4%)`, `hsl(${hue} 65% 17%)`);
  context.arc(planetX, planetY, radius, 0, 2 * Math.PI);
  context.fill();

  context.fillStyle = "#9db4ff0d";
  for (let line = GRID; line < fieldSize; line += GRID) {
    context.fillRect(line, 0, 0.7, fieldSize);
    context.fillRect(0, line, fieldSize, 0.7);
  }
  context.fillStyle = "#5ee6ff30";
  for (let dash = 2; dash < fieldSize; dash += 10) context.fillRect(dash, frontLine, 5, 0.8);
  return context.canvas;
}

/** Stars drift down, the near ones faster. */
export function drawStars(context: CanvasRenderingContext2D, time: number): void {
  const { fieldSize } = reference.peek();
  context.fillStyle = "#dfe8ff";
  for (let star = 0; star < STARS; star++) {
    const nearness = scatter(star, 2) ** 2;
    const y = (scatter(star, 1) * fieldSize + time * (0.1 + nearness)) % fieldSize;
    context.globalAlpha = 0.25 + nearness * 0.5;
    context.fillRect(scatter(star, 0) * fieldSize, y, 0.8 + nearness * 0.7, 0.8 + nearness * 2.5);
  }
  context.globalAlpha = 1;
}
