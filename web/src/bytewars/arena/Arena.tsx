import { batch, effect, useComputed, useSignal, useSignalEffect } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { hovered } from "../../shell/pointing";
import { useSize } from "../../shell/ui/useSize";
import type { Bullet } from "../core";
import { text } from "../messages";
import { formatAddress } from "../panels/Stages";
import { reference } from "../reference";
import type { Session } from "../session";
import { EFFECT_TICKS } from "./effects";
import { Banner, Figures } from "./Overlays";
import { Painter } from "./painter";

/** How far from a bullet a click still means it, in the field's units. A finger needs this much. */
const REACH = 22;

/** More pixels than this cost frames and show nothing more. */
const MAX_PIXEL_RATIO = 2;

/** The playfield: a square canvas under the ship's figures. */
export function Arena({ session }: { session: Session }) {
  const frame = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const { width, height } = useSize(frame);
  const side = Math.floor(Math.min(width, height));
  const pixels = Math.round(side * Math.min(devicePixelRatio, MAX_PIXEL_RATIO));

  /** The tick in which the picked bullet was fired, which no other bullet of the ship shares. */
  const pickedTick = useSignal<number | undefined>(undefined);
  const ownBullets = () => session.field.value.bullets.filter(({ fired }) => fired);
  const picked = useComputed(() =>
    ownBullets().find(({ fired }) => fired?.tick === pickedTick.value),
  );

  const afterglow = useAfterglow(session);
  useEffect(() => {
    if (!canvas.current || pixels === 0) return;
    const painter = new Painter(canvas.current, pixels);
    return effect(() =>
      painter.paint({
        field: session.field.value,
        fraction: session.playback.fraction.value,
        afterglow: afterglow.value,
        match: session.match.value,
        picked: picked.value,
      }),
    );
  }, [session, pixels]);

  const pick = (bullet: Bullet | undefined) => {
    if (bullet?.fired?.tick === pickedTick.value) return;
    pickedTick.value = bullet?.fired?.tick;
    hovered.value = bullet?.fired && {
      origin: "arena",
      spans: session.spansOf(bullet.fired.address),
    };
  };
  const bulletAt = ({ offsetX, offsetY }: MouseEvent) => {
    const scale = reference.value.fieldSize / side;
    const distance = ({ x, y }: Bullet) => Math.hypot(x - offsetX * scale, y - offsetY * scale);
    const near = ownBullets().filter((bullet) => distance(bullet) < REACH);
    return near.sort((left, right) => distance(left) - distance(right))[0];
  };
  const goTo = (bullet: Bullet | undefined) => {
    const fired = bullet?.fired;
    if (!fired) return;
    batch(() => {
      pick(undefined);
      session.showInstruction(fired);
    });
  };
  const onKeyDown = ({ key }: KeyboardEvent) => {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[key];
    if (key === "Enter") goTo(picked.value);
    if (step === undefined) return;
    session.playback.pause();
    const bullets = ownBullets();
    pick(
      bullets.at((bullets.findIndex((bullet) => bullet === picked.value) + step) % bullets.length),
    );
  };

  return (
    <div class="arena-frame" data-theme="dark">
      <Figures session={session} />
      <div class="arena-space" ref={frame}>
        <div class="field" style={{ width: `${side}px`, height: `${side}px` }}>
          <canvas
            ref={canvas}
            tabIndex={0}
            role="application"
            aria-label={text().field}
            onMouseMove={(event) => pick(bulletAt(event))}
            onMouseLeave={() => pick(undefined)}
            onBlur={() => pick(undefined)}
            onClick={(event) => goTo(bulletAt(event))}
            onKeyDown={onKeyDown}
          />
          <BulletLabel session={session} bullet={picked} />
          <Banner session={session} />
        </div>
      </div>
    </div>
  );
}

/** Ticks that go on passing for the effects alone once the match is over, so that its last blast ends. */
function useAfterglow({ playback, match }: Session) {
  const ticks = useSignal(0);
  useSignalEffect(() => {
    ticks.value = 0;
    if (!playback.isOver.value) return;
    const start = performance.now();
    let request = requestAnimationFrame(function frame() {
      ticks.value = ((performance.now() - start) / 1000) * match.value.ticksPerSecond;
      if (ticks.value < EFFECT_TICKS) request = requestAnimationFrame(frame);
    });
    return () => cancelAnimationFrame(request);
  });
  return ticks;
}

function BulletLabel({
  session,
  bullet,
}: {
  session: Session;
  bullet: { value: Bullet | undefined };
}) {
  const { x, y, fired } = bullet.value ?? { x: 0, y: 0 };
  if (!fired) return null;
  const { fieldSize } = reference.value;
  const [across, down] = [(100 * x) / fieldSize, (100 * y) / fieldSize];
  const line = session.program.value.lines[fired.address] ?? 0;
  return (
    <p
      class="bullet-label"
      role="status"
      style={{ left: `${across}%`, top: `${down}%`, translate: `${-across}% 18px` }}
    >
      {text().firedBy(formatAddress(fired.address), line)}
    </p>
  );
}
