import {
  BufferGeometry,
  Float32BufferAttribute,
  Group,
  LineBasicMaterial,
  LineSegments,
  Mesh,
  PlaneGeometry,
  ShadowMaterial,
} from "three";

/** From the middle to the edge. */
const CELLS = 10;

type Point = readonly [x: number, z: number];

/** A grid of radius 1 that fades outwards, with a chevron to the unit's front, and its shadow. */
export class Ground extends Group {
  readonly lines = new LineBasicMaterial({
    vertexColors: true,
    transparent: true,
    depthWrite: false,
  });

  constructor() {
    super();
    const plane = new PlaneGeometry(1.4, 1.4).rotateX(-Math.PI / 2);
    const shadow = new Mesh(plane, new ShadowMaterial({ opacity: 0.28, depthWrite: false }));
    shadow.receiveShadow = true;
    this.add(shadow, new LineSegments(gridGeometry(), this.lines));
  }
}

function gridGeometry(): BufferGeometry {
  const [positions, colors]: [number[], number[]] = [[], []];
  const line = (strength: number, ...ends: [Point, Point]) => {
    for (const [x, z] of ends) {
      positions.push(x / CELLS, 0, z / CELLS);
      colors.push(1, 1, 1, strength * Math.max(0, 1 - Math.hypot(x, z) / CELLS));
    }
  };
  for (let across = -CELLS; across <= CELLS; across++) {
    for (let along = -CELLS; along < CELLS; along++) {
      line(0.4, [across, along], [across, along + 1]);
      line(0.4, [along, across], [along + 1, across]);
    }
  }
  for (const side of [-0.5, 0.5]) line(2, [side, 3], [0, 3.5]);
  return new BufferGeometry()
    .setAttribute("position", new Float32BufferAttribute(positions, 3))
    .setAttribute("color", new Float32BufferAttribute(colors, 4));
}
