import {
  CanvasTexture,
  ConeGeometry,
  CylinderGeometry,
  Group,
  Mesh,
  MeshBasicMaterial,
  Sprite,
  SpriteMaterial,
  Vector3,
} from "three";
import type { UnitAim, UnitEffect } from "../../core";

const UP = new Vector3(0, 1, 0);

/** How each kind of effect looks. Its sizes at birth and at death, and its rise, are in radii. */
const LOOKS = {
  smoke: { color: 0x9098a8, sizes: [0.2, 0.6], rise: 0.7, fading: 1 },
  spark: { color: 0xffb347, sizes: [0.3, 0.1], rise: 0, fading: 2 },
  flash: { color: 0xffe27a, sizes: [0.6, 0.3], rise: 0, fading: 6 },
  explosion: { color: 0xff7a30, sizes: [0.35, 1.1], rise: 0.15, fading: 1.5 },
  other: { color: 0x5ec8ff, sizes: [0.2, 0.9], rise: 0, fading: 2 },
} as const;

/** An arrow from the muzzle, along the direction that the weapon was told. */
export class AimArrow extends Group {
  readonly material = new MeshBasicMaterial();

  constructor() {
    super();
    const shaft = new CylinderGeometry(0.008, 0.008, 0.7, 8).translate(0, 0.35, 0);
    const head = new ConeGeometry(0.035, 0.12, 16).translate(0, 0.76, 0);
    this.add(new Mesh(shaft, this.material), new Mesh(head, this.material));
  }

  show(aim: UnitAim | undefined, radius: number): void {
    this.visible = aim !== undefined;
    if (!aim) return;
    this.position.fromArray(aim.origin);
    this.quaternion.setFromUnitVectors(UP, new Vector3(...aim.direction));
    this.scale.setScalar(radius);
  }
}

/** A puff at the piece of each recent effect. It depends only on its age, so it runs backwards too. */
export class Puffs extends Group {
  private readonly map = softDisc();
  private readonly sprites: Sprite[] = [];

  show(effects: readonly UnitEffect[], radius: number): void {
    for (const sprite of this.sprites) sprite.visible = false;
    effects.forEach(({ kind, position, age }, index) => {
      const { color, sizes, rise, fading } = LOOKS[kind];
      const sprite = (this.sprites[index] ??= this.makeSprite());
      sprite.visible = true;
      sprite.position.fromArray(position).addScaledVector(UP, age * rise * radius);
      sprite.scale.setScalar(radius * (sizes[0] + (sizes[1] - sizes[0]) * Math.sqrt(age)));
      sprite.material.color.set(color);
      sprite.material.opacity = (1 - age) ** fading;
    });
  }

  private makeSprite(): Sprite {
    const sprite = new Sprite(new SpriteMaterial({ map: this.map, depthTest: false }));
    this.add(sprite);
    return sprite;
  }
}

function softDisc(): CanvasTexture {
  const radius = 32;
  const canvas = document.createElement("canvas");
  canvas.width = canvas.height = 2 * radius;
  const pen = canvas.getContext("2d");
  if (pen) {
    const gradient = pen.createRadialGradient(radius, radius, radius / 8, radius, radius, radius);
    gradient.addColorStop(0, "#ffff");
    gradient.addColorStop(1, "#fff0");
    pen.fillStyle = gradient;
    pen.fillRect(0, 0, canvas.width, canvas.height);
  }
  return new CanvasTexture(canvas);
}
