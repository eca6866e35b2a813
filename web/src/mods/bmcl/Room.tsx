import { Crosshair, Eraser, Route } from "lucide-preact";
import { useMemo, useRef } from "preact/hooks";
import { Button } from "../../shell/ui/Button";
import { Panel } from "../../shell/ui/Panel";
import { BmclRun } from "../core";
import { Player, Thing } from "./figures";
import { text } from "./messages";
import type { Session } from "./session";

/** How far an arrow key moves the player. */
const STRIDE = 8;
const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-STRIDE, 0],
  ArrowRight: [STRIDE, 0],
  ArrowUp: [0, -STRIDE],
  ArrowDown: [0, STRIDE],
};
/** How much of the wall around the floor is drawn. */
const MARGIN = 8;

/** The room from above. A click sends the player there; dragging and the arrow keys move them. */
export function Room({ session }: { session: Session }) {
  const { errand, shoots } = session.scene.value.player;
  const tools = (
    <>
      <Button
        icon={Route}
        label={text().patrol}
        aria-pressed={!errand}
        onClick={() => {
          const [x, y] = session.scene.value.player.at;
          session.act(errand ? { kind: "patrol" } : { kind: "stand", x, y });
        }}
      />
      <Button
        icon={Crosshair}
        label={text().shoot}
        aria-pressed={shoots}
        onClick={() => session.act({ kind: "shoot", on: !shoots })}
      />
      <Button
        icon={Eraser}
        label={text().forget}
        disabled={session.inputs.value.length === 0}
        onClick={() => session.setInputs([])}
      />
    </>
  );
  const failure = session.failure.value;
  return (
    <Panel area="bmcl-room" title={text().room} tools={tools}>
      <Picture session={session} />
      {failure && <p role="alert">{failure.message}</p>}
    </Panel>
  );
}

function Picture({ session }: { session: Session }) {
  const { floor, walls, doorway, sight } = useMemo(() => BmclRun.map(), []);
  const { player, things, shots, isDoorOpen } = session.scene.value;
  const chosen = things[session.chosen.value];
  const steering = useSteering(session);
  const view = [
    floor.x - MARGIN,
    floor.y - MARGIN,
    floor.width + 2 * MARGIN,
    floor.height + 2 * MARGIN,
  ];
  return (
    <svg viewBox={view.join(" ")} role="application" aria-label={text().roomHelp} {...steering}>
      <title>{text().roomHelp}</title>
      <defs>
        <pattern id="bmcl-tiles" width="32" height="32" patternUnits="userSpaceOnUse">
          <path d="M0 32V0h32" />
        </pattern>
        <clipPath id="bmcl-floor">
          <rect {...floor} />
        </clipPath>
      </defs>
      <rect class="floor" {...floor} />
      <rect fill="url(#bmcl-tiles)" {...floor} />
      {chosen?.kind === "monster" && !chosen.isRemoved && (
        <circle
          class={chosen.sensesPlayer ? "sight alert" : "sight"}
          cx={chosen.at[0]}
          cy={chosen.at[1]}
          r={sight}
          clip-path="url(#bmcl-floor)"
        />
      )}
      {walls.map((wall) => (
        <rect class="wall" {...wall} />
      ))}
      <rect class="outer-wall" {...floor} />
      <rect class={isDoorOpen ? "doorway open" : "doorway"} {...doorway} />
      {player.errand && <path class="errand" d={`M${player.at.join()}L${player.errand.join()}`} />}
      {shots.map(({ from, to, strength, isPlayers }) => (
        <g class={isPlayers ? "shot players" : "shot"} opacity={strength}>
          <path d={`M${from.join()}L${to.join()}`} />
          <circle cx={to[0]} cy={to[1]} r={26 - 14 * strength} />
        </g>
      ))}
      {things.map((thing) => (
        <Thing thing={thing} isChosen={thing === chosen} pick={() => session.pick(thing.name)} />
      ))}
      <Player player={player} />
    </svg>
  );
}

function useSteering(session: Session) {
  const isDragging = useRef(false);
  type Pointing = PointerEvent & { currentTarget: SVGSVGElement };
  const pointOf = ({ clientX, clientY, currentTarget }: Pointing) => {
    const point = new DOMPoint(clientX, clientY);
    const { x, y } = point.matrixTransform(currentTarget.getScreenCTM()?.inverse());
    return { x: Math.round(x), y: Math.round(y) };
  };
  return {
    tabindex: 0,
    onPointerDown(event: Pointing) {
      const isOn = (part: string) => event.target instanceof Element && event.target.closest(part);
      if (event.button !== 0 || isOn(".thing")) return;
      isDragging.current = Boolean(isOn(".player"));
      if (isDragging.current) event.currentTarget.setPointerCapture(event.pointerId);
      else {
        session.act({ kind: "walk", ...pointOf(event) });
        session.replay.play();
      }
    },
    onPointerMove(event: Pointing) {
      if (isDragging.current && event.buttons > 0)
        session.act({ kind: "stand", ...pointOf(event) });
    },
    onKeyDown(event: KeyboardEvent) {
      const [arrow, [x, y]] = [ARROWS[event.key], session.scene.value.player.at];
      if (!arrow) return;
      event.preventDefault();
      session.act({ kind: "stand", x: x + arrow[0], y: y + arrow[1] });
    },
  };
}
