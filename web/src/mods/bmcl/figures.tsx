// What stands in the room. Each is drawn around the origin, in the room's units.

import {
  Box,
  DoorClosed,
  DoorOpen,
  HeartPulse,
  KeyRound,
  ToggleLeft,
  ToggleRight,
} from "lucide-preact";
import type { BmclPlayer, BmclThing } from "../core";
import { text } from "./messages";

const ICON_SIZE = 28;
const FULL_ENERGY = 100;

function iconOf({ kind, isOn }: BmclThing) {
  if (kind === "door") return isOn ? DoorOpen : DoorClosed;
  if (kind === "switch") return isOn ? ToggleRight : ToggleLeft;
  return kind === "key" ? KeyRound : kind === "powerup" ? HeartPulse : Box;
}

export function Thing(props: { thing: BmclThing; isChosen: boolean; pick: () => void }) {
  const { thing, isChosen, pick } = props;
  const Icon = iconOf(thing);
  const classes = ["thing", thing.isOn && "on", thing.isRemoved && "removed", isChosen && "chosen"];
  return (
    <g
      class={classes.filter(Boolean).join(" ")}
      data-kind={thing.kind}
      transform={`translate(${thing.at.join()})`}
      onClick={pick}
    >
      <circle class="halo" r="23" />
      {thing.kind === "monster" ? (
        <>
          <g transform={`rotate(${thing.heading})`}>
            <path class="body" d="M22 0L-13 16L-7 0L-13 -16z" />
          </g>
          <Energy energy={thing.energy} />
        </>
      ) : (
        <Icon x={-ICON_SIZE / 2} y={-ICON_SIZE / 2} size={ICON_SIZE} aria-hidden />
      )}
      <text y="40">{thing.name}</text>
    </g>
  );
}

export function Player({ player }: { player: BmclPlayer }) {
  return (
    <g class="player" transform={`translate(${player.at.join()})`}>
      <title>{text().player(player.energy, player.keys)}</title>
      <circle class="halo" r="24" />
      <circle class="body" r="11" />
      <Energy energy={player.energy} />
      {player.keys.length > 0 && <KeyRound x="12" y="4" size={16} aria-hidden />}
    </g>
  );
}

function Energy({ energy }: { energy: number }) {
  const share = Math.max(0, Math.min(energy / FULL_ENERGY, 1));
  return (
    <g class="energy">
      <path d="M-18 -29h36" opacity="0.25" />
      <path d={`M-18 -29h${36 * share}`} />
    </g>
  );
}
