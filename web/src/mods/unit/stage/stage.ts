import {
  DirectionalLight,
  HemisphereLight,
  MathUtils,
  PerspectiveCamera,
  Raycaster,
  Scene,
  Sphere,
  Vector2,
  Vector3,
  WebGLRenderer,
} from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type { UnitScene } from "../../core";
import type { Body } from "./body";
import { Ground } from "./ground";
import { AimArrow, Puffs } from "./markers";

const FIELD_OF_VIEW = 30;

/** From the unit: the camera looks at its front and its right, and the sun stands over both. */
const TO_CAMERA = new Vector3(-0.5, 0.45, 0.8).normalize();
const TO_SUN = new Vector3(0.25, 1, 0.55).normalize();

/** A pointer that moves further than this many pixels turns the camera, and picks nothing. */
const CLICK_TOLERANCE = 4;

/** A canvas with a unit on a grid. It draws only after a change. */
export class Stage {
  /** Hears of a click on a piece, or beside the model. */
  onPick: (piece: number | undefined) => void = () => undefined;

  private readonly scene = new Scene();
  private readonly camera = new PerspectiveCamera(FIELD_OF_VIEW);
  private readonly sun = new DirectionalLight(0xfff4e4, 2.3);
  private readonly ground = new Ground();
  private readonly arrow = new AimArrow();
  private readonly puffs = new Puffs();
  private readonly controls: OrbitControls;
  private readonly resizing = new ResizeObserver(() => this.invalidate());
  private readonly bounds = new Sphere();
  private body: Body | undefined;
  /** What is drawn, as text, to tell whether a scene is any different. */
  private shown = "";
  private frameRequest: number | undefined;

  /** Gives nothing if the browser has no WebGL. */
  static on(canvas: HTMLCanvasElement): Stage | undefined {
    const context = canvas.getContext("webgl2", { antialias: true, alpha: true });
    return context
      ? new Stage(canvas, new WebGLRenderer({ canvas, context, alpha: true }))
      : undefined;
  }

  private constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly renderer: WebGLRenderer,
  ) {
    renderer.shadowMap.enabled = this.sun.castShadow = true;
    const sky = new HemisphereLight(0xe6eeff, 0x5a5f78, 1.7);
    this.scene.add(sky, this.sun, this.sun.target, this.ground, this.arrow, this.puffs);
    this.controls = new OrbitControls(this.camera, canvas);
    this.controls.listenToKeyEvents(canvas);
    this.controls.addEventListener("change", () => this.invalidate());
    canvas.addEventListener("webglcontextrestored", () => this.invalidate());
    this.resizing.observe(canvas);
    this.pickOnClick();
  }

  /** Takes over a body, and fits the camera and the light to it as `pose` has it. */
  setBody(body: Body, pose: UnitScene): void {
    this.body?.removeFromParent().release();
    this.scene.add((this.body = body));
    body.pose(pose.placements, undefined);
    const { center, radius } = body.bounds().getBoundingSphere(this.bounds);
    const reach = (this.bounds.radius = Math.max(radius, 1));
    this.ground.scale.setScalar(2.4 * reach);
    this.sun.target.position.copy(center);
    this.sun.position.copy(center).addScaledVector(TO_SUN, 3 * reach);
    const [edge, far] = [1.4 * reach, 8 * reach];
    Object.assign(this.sun.shadow.camera, {
      left: -edge,
      right: edge,
      top: edge,
      bottom: -edge,
      far,
    });
    this.sun.shadow.camera.updateProjectionMatrix();
    Object.assign(this.camera, { near: reach / 20, far: reach * 60 });
    Object.assign(this.controls, { minDistance: reach / 2, maxDistance: reach * 30 });
    this.shown = "";
    this.recolor();
    this.resetCamera();
  }

  show(scene: UnitScene, chosenPiece: number | undefined): void {
    const shown = JSON.stringify([scene, chosenPiece]);
    if (shown === this.shown) return;
    this.shown = shown;
    this.body?.pose(scene.placements, chosenPiece);
    this.arrow.show(scene.aim, this.bounds.radius);
    this.puffs.show(scene.effects, this.bounds.radius);
    this.invalidate();
  }

  resetCamera(): void {
    const { center, radius } = this.bounds;
    const distance = radius / Math.sin(MathUtils.degToRad(FIELD_OF_VIEW / 2));
    this.controls.target.copy(center);
    this.camera.position.copy(center).addScaledVector(TO_CAMERA, distance);
    this.controls.update();
  }

  /** Takes its colours from the page's theme. */
  recolor(): void {
    const style = getComputedStyle(this.canvas);
    this.ground.lines.color.set(style.getPropertyValue("--accent"));
    this.body?.glow.color.set(style.getPropertyValue("--accent"));
    this.arrow.material.color.set(style.getPropertyValue("--constant"));
    this.invalidate();
  }

  dispose(): void {
    this.resizing.disconnect();
    this.controls.dispose();
    cancelAnimationFrame(this.frameRequest ?? 0);
    this.renderer.dispose();
    // A browser allows few contexts, and would otherwise keep this one until it collects garbage.
    this.renderer.forceContextLoss();
  }

  private invalidate(): void {
    this.frameRequest ??= requestAnimationFrame(() => {
      this.frameRequest = undefined;
      this.draw();
    });
  }

  private draw(): void {
    const { canvas, camera, renderer } = this;
    const { clientWidth: width, clientHeight: height } = canvas;
    if (width === 0 || height === 0) return;
    const isSized = renderer.getSize(new Vector2()).equals(new Vector2(width, height));
    if (!isSized || renderer.getPixelRatio() !== devicePixelRatio) {
      renderer.setDrawingBufferSize(width, height, devicePixelRatio);
    }
    camera.aspect = width / height;
    camera.zoom = Math.min(camera.aspect, 1);
    camera.updateProjectionMatrix();
    renderer.render(this.scene, camera);
  }

  private pickOnClick(): void {
    const { canvas } = this;
    const pressed = new Vector2();
    canvas.addEventListener("pointerdown", ({ offsetX, offsetY }) => pressed.set(offsetX, offsetY));
    canvas.addEventListener("click", ({ offsetX, offsetY }) => {
      if (pressed.distanceTo(new Vector2(offsetX, offsetY)) > CLICK_TOLERANCE) return;
      const [across, down] = [offsetX / canvas.clientWidth, offsetY / canvas.clientHeight];
      const ray = new Raycaster();
      ray.setFromCamera(new Vector2(2 * across - 1, 1 - 2 * down), this.camera);
      this.onPick(this.body?.pieceOn(ray));
    });
  }
}
