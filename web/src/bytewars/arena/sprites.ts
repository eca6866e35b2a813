// Every picture on the field, as outlines in a square from -1 to 1. The right half is given, and
// the left is its mirror. Each is drawn once with its glow and then stamped.

type Point = readonly [x: number, y: number];

interface Design {
  colour: string;
  /** Layers from back to front; the first is the hull. */
  halves: Point[][];
}

// prettier-ignore
const FIGHTER: Point[][] = [
  [[0, -1], [0.16, -0.55], [0.24, -0.05], [0.72, 0.3], [0.78, -0.15], [0.92, 0.75], [0.36, 0.55], [0.24, 0.8], [0, 0.66]],
  [[0, -0.5], [0.12, 0.05], [0, 0.28]],
];

// prettier-ignore
const BOLT: Point[][] = [[[0, -1], [0.2, -0.65], [0.08, 0.7], [0, 1]], [[0, -0.9], [0.11, -0.6], [0, 0.5]]];

// prettier-ignore
const DESIGNS = {
  ship: { colour: "#5ee6ff", halves: FIGHTER },
  rival: { colour: "#ff6b8f", halves: FIGHTER },
  drone: { colour: "#7dff9b", halves: [
    [[0, -0.6], [0.4, -0.6], [0.62, -0.95], [0.62, -0.4], [1, -0.1], [0.95, 0.75], [0.62, 0.25], [0.32, 0.6], [0, 0.6]],
    [[0, -0.02], [0.4, -0.22], [0.3, 0.12], [0, 0.22]],
  ] },
  weaver: { colour: "#c98bff", halves: [
    [[0, -0.45], [0.3, -0.7], [1.05, -0.55], [0.75, -0.1], [1, 0.6], [0.35, 0.3], [0, 0.9]],
    [[0, -0.2], [0.22, 0.08], [0, 0.45]],
  ] },
  sniper: { colour: "#ffe066", halves: [
    [[0, -0.95], [0.45, -0.6], [1, -0.8], [0.8, 0], [0.2, 0.3], [0.12, 1.15], [0, 1.15]],
    [[0, -0.55], [0.26, -0.28], [0, 0]],
  ] },
  diver: { colour: "#ff8a4d", halves: [
    [[0, -0.35], [0.4, -0.5], [0.95, -1], [0.7, 0], [0, 1.1]],
    [[0, 0], [0.25, -0.1], [0, 0.6]],
  ] },
  bomber: { colour: "#6d9bff", halves: [
    [[0, -0.75], [0.4, -0.75], [0.55, -0.45], [0.8, -0.65], [1, -0.35], [1, 0.45], [0.8, 0.7], [0.58, 0.35], [0.3, 0.8], [0, 0.8]],
    [[0, -0.35], [0.25, -0.2], [0.25, 0.2], [0, 0.38]],
    [[0.72, -0.3], [0.84, -0.3], [0.84, 0.35], [0.72, 0.2]],
  ] },
  boss: { colour: "#ff5fd2", halves: [
    [[0, -0.6], [0.2, -0.85], [0.34, -0.55], [0.7, -0.62], [0.9, -0.85], [1.08, -0.2], [1, 0.45], [0.8, 0.88], [0.74, 0.3], [0.5, 0.2], [0.42, 0.62], [0.22, 0.55], [0, 0.95]],
    [[0, -0.3], [0.2, -0.15], [0.2, 0.15], [0, 0.42]],
    [[0.42, -0.35], [0.84, -0.42], [0.88, -0.3], [0.42, -0.25]],
    [[0.42, -0.12], [0.9, -0.14], [0.9, -0.04], [0.42, -0.03]],
  ] },
  bolt: { colour: "#5ee6ff", halves: BOLT },
  "rival-bolt": { colour: "#ff6b8f", halves: BOLT },
  pellet: { colour: "#ff4d6d", halves: [
    [[0, -1], [0.7, -0.7], [1, 0], [0.7, 0.7], [0, 1]],
    [[0, -0.6], [0.42, -0.42], [0.6, 0], [0.42, 0.42], [0, 0.6]],
  ] },
  meteor: { colour: "#ffb675", halves: [[[0, -1], [0.8, -0.55], [0.7, 0.1], [0.9, 0.6], [0, 0.9]]] },
  repair: { colour: "#5ef0b4", halves: [
    [[0, -0.85], [0.55, -0.85], [0.85, -0.55], [0.85, 0.55], [0.55, 0.85], [0, 0.85]],
    [[0, -0.55], [0.17, -0.55], [0.17, -0.17], [0.55, -0.17], [0.55, 0.17], [0.17, 0.17], [0.17, 0.55], [0, 0.55]],
  ] },
} satisfies Record<string, Design>;

/** How far the glow reaches beyond an outline, in the field's units. */
const GLOW = 9;

function designOf(name: string): Design {
  return (DESIGNS as Record<string, Design | undefined>)[name] ?? DESIGNS.drone;
}

export function colourOf(name: string): string {
  return designOf(name).colour;
}

/** A blank canvas of that many pixels, with its context. */
export function surface(width: number, height: number): OffscreenCanvasRenderingContext2D {
  const context = new OffscreenCanvas(width, height).getContext("2d");
  if (!context) throw new Error("this browser cannot draw on a canvas");
  return context;
}

/** The pictures at one scale. */
export class Sprites {
  private readonly drawn = new Map<string, OffscreenCanvas>();

  /** `scale` is the pixels in one unit of the field. */
  constructor(private readonly scale: number) {}

  /** Draws a picture, turned by `angle`, on a context that counts in the field's units. */
  stamp(
    context: CanvasRenderingContext2D,
    name: string,
    radius: number,
    x: number,
    y: number,
    angle = 0,
  ): void {
    const key = `${name} ${radius}`;
    const image = this.drawn.get(key) ?? this.draw(designOf(name), radius);
    this.drawn.set(key, image);
    const side = image.width / this.scale;
    context.save();
    context.translate(x, y);
    context.rotate(angle);
    context.drawImage(image, -side / 2, -side / 2, side, side);
    context.restore();
  }

  private draw({ colour, halves }: Design, radius: number): OffscreenCanvas {
    const side = Math.ceil(2 * (radius * 1.15 + GLOW) * this.scale);
    const context = surface(side, side);
    const size = radius * this.scale;
    context.translate(side / 2, side / 2);
    context.shadowColor = context.strokeStyle = colour;
    context.lineWidth = 1.4 * this.scale;
    context.lineJoin = "round";
    halves.forEach((half, layer) => {
      const outline = mirrored(half, size);
      context.shadowBlur = GLOW * this.scale * 0.8;
      context.fillStyle = layer === 0 ? hullShading(context, colour, size) : "#f4fbff";
      context.fill(outline);
      if (layer === 0) context.stroke(outline);
    });
    return context.canvas;
  }
}

/** A half that starts on the axis joins its mirror; any other makes two shapes. */
function mirrored(half: readonly Point[], size: number): Path2D {
  const left = half.map(([x, y]): Point => [-x, y]).reverse();
  const path = new Path2D();
  for (const shape of half[0]?.[0] === 0 ? [[...half, ...left]] : [half, left]) {
    shape.forEach(([x, y], index) => path[index === 0 ? "moveTo" : "lineTo"](x * size, y * size));
    path.closePath();
  }
  return path;
}

function hullShading(context: OffscreenCanvasRenderingContext2D, colour: string, size: number) {
  const shading = context.createRadialGradient(0, 0, 0, 0, 0, size);
  shading.addColorStop(0, `${colour}c0`);
  shading.addColorStop(1, "#0b1026");
  return shading;
}
