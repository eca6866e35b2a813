import {
  Box3,
  BufferAttribute,
  BufferGeometry,
  DataTexture,
  DoubleSide,
  Group,
  LinearFilter,
  LinearMipmapLinearFilter,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  RepeatWrapping,
  SRGBColorSpace,
  type Raycaster,
} from "three";
import type { UnitCoat, UnitFigure, UnitMesh, UnitPlacement } from "../../core";

/** A model's pieces. Each is placed from the unit's origin, so none is the child of another. */
export class Body extends Group {
  /** Shines through the rest of the model on the chosen piece. */
  readonly glow = new MeshBasicMaterial({ transparent: true, opacity: 0.45, depthTest: false });

  private readonly pieces: Group[];
  private readonly parts: { piece: number; mesh: Mesh; glow: Mesh }[];
  private readonly materials: MeshLambertMaterial[];

  /** Takes over the coats. */
  constructor(figure: UnitFigure, coats: UnitCoat[]) {
    super();
    this.materials = coats.map(materialOf);
    this.pieces = figure.pieces().map(() => new Group());
    for (const piece of this.pieces) this.add(piece);
    this.parts = figure.meshes().map((source) => {
      const { piece, coat } = source;
      const mesh = new Mesh(geometryOf(source), this.materials[coat]);
      const glow = new Mesh(mesh.geometry, this.glow);
      mesh.castShadow = true;
      this.pieces[piece]?.add(mesh, glow);
      return { piece, mesh, glow };
    });
  }

  pose(placements: readonly UnitPlacement[], chosen: number | undefined): void {
    placements.forEach(({ position, rotation, scale }, index) => {
      const piece = this.pieces[index];
      piece?.position.fromArray(position);
      piece?.quaternion.fromArray(rotation);
      piece?.scale.setScalar(scale);
    });
    for (const { piece, mesh, glow } of this.parts) {
      mesh.visible = placements[piece]?.isShown ?? false;
      glow.visible = piece === chosen;
    }
  }

  /** The box around the pieces that are shown, or around all if none is. */
  bounds(): Box3 {
    this.updateMatrixWorld();
    const shown = this.parts.filter(({ mesh }) => mesh.visible);
    const parts = shown.length > 0 ? shown : this.parts;
    return parts.reduce((box, { mesh }) => box.expandByObject(mesh), new Box3());
  }

  /** The nearest piece that a ray meets. */
  pieceOn(ray: Raycaster): number | undefined {
    const shown = this.parts.filter(({ mesh }) => mesh.visible);
    const [hit] = ray.intersectObjects(shown.map(({ mesh }) => mesh));
    return shown.find(({ mesh }) => mesh === hit?.object)?.piece;
  }

  release(): void {
    for (const { mesh } of this.parts) mesh.geometry.dispose();
    for (const material of [...this.materials, this.glow]) {
      material.map?.dispose();
      material.dispose();
    }
  }
}

function geometryOf(mesh: UnitMesh): BufferGeometry {
  const geometry = new BufferGeometry()
    .setAttribute("position", new BufferAttribute(mesh.positions, 3))
    .setAttribute("normal", new BufferAttribute(mesh.normals, 3))
    .setAttribute("uv", new BufferAttribute(mesh.uvs, 2))
    .setIndex(new BufferAttribute(mesh.indices, 1));
  mesh.free();
  return geometry;
}

function materialOf(coat: UnitCoat): MeshLambertMaterial {
  const map = new DataTexture(coat.rgba, coat.width, coat.height);
  coat.free();
  map.colorSpace = SRGBColorSpace;
  map.wrapS = map.wrapT = RepeatWrapping;
  map.magFilter = LinearFilter;
  map.minFilter = LinearMipmapLinearFilter;
  map.generateMipmaps = map.needsUpdate = true;
  // Models leave out the faces that the game's camera never sees.
  return new MeshLambertMaterial({ map, side: DoubleSide });
}
