// What is written above and over the playfield.

import { useComputed } from "@preact/signals";
import { ArrowRight, RotateCcw, Search } from "lucide-preact";
import { Button } from "../../shell/ui/Button";
import { Meter } from "../../shell/ui/Meter";
import type { Field } from "../core";
import { text } from "../messages";
import { briefing, reference } from "../reference";
import type { Session } from "../session";
import { DUEL } from "../settings";

interface Props {
  session: Session;
}

const LOW_HEALTH = 30;
const WAVE_NOTICE_TICKS = 70;

/** Ticks shown before a hit, so that the bullet can be seen arriving. */
const LEAD_IN_TICKS = 10;

export function Figures({ session }: Props) {
  const { ships, score, wave } = session.field.value;
  const { maxHealth, maxEnergy, waves } = reference.value;
  const [own, rival] = ships;
  if (!own) return null;
  return (
    <div class="figures">
      <Meter
        label={text().health}
        value={own.health}
        most={maxHealth}
        alarming={own.health <= LOW_HEALTH}
      />
      <Meter label={text().energy} value={Math.floor(own.energy)} most={maxEnergy} />
      {rival ? (
        <Meter
          label={session.settings.rival.value.name}
          value={rival.health}
          most={maxHealth}
          alarming
        />
      ) : (
        <p class="score">
          <span>
            {text().wave} {wave}/{waves}
          </span>
          <b aria-label={text().score}>{String(score).padStart(5, "0")}</b>
        </p>
      )}
    </div>
  );
}

/** The one thing that matters most now: an error, the countdown, the result, the level or a new wave. */
export function Banner({ session }: Props) {
  const compiles = useComputed(() => session.program.value.succeeded).value;
  const outcome = useComputed(() => session.field.value.outcome).value;
  const newWave = useComputed(() => {
    const { tick, wave } = session.field.value;
    const recent = session.match.value.eventsBetween(tick - WAVE_NOTICE_TICKS, tick);
    return session.playback.playing.value && recent.some(({ kind }) => kind === "wave") && wave;
  }).value;
  const isReady = useComputed(
    () => session.field.value.tick === 0 && !session.playback.playing.value,
  ).value;
  const countdown = session.countdown.value;
  if (!compiles) return <div class="banner dimmed">{text().outOfDate}</div>;
  if (countdown > 0) {
    return (
      <div class="banner dimmed" role="timer">
        <strong key={countdown} class="countdown">
          {countdown}
        </strong>
      </div>
    );
  }
  if (outcome) return <Result session={session} outcome={outcome} />;
  if (isReady) {
    const { name, description } = briefing(session.settings.level.value);
    return (
      <div class="banner ready">
        <span class="new-wave">{name}</span>
        <p>{description}</p>
      </div>
    );
  }
  if (!newWave) return null;
  return (
    <div class="banner">
      <span class="new-wave">
        {text().wave} {newWave}
      </span>
    </div>
  );
}

function Result({ session, outcome }: Props & { outcome: NonNullable<Field["outcome"]> }) {
  const { score, tick, ships } = session.field.value;
  const { marks, ticksPerSecond } = session.match.value;
  const { level } = session.settings;
  const lastHit = marks.findLast(({ kind }) => kind === "hit");
  const isTimeUp = outcome !== "victory" && (ships[0]?.health ?? 0) > 0;
  const hasNext =
    outcome === "victory" && level.value !== DUEL && level.value < reference.value.levels.length;
  const playNext = () => {
    level.value += 1;
    session.run();
  };
  const review = (hitTick: number) =>
    session.playback.seek({ tick: Math.max(hitTick - LEAD_IN_TICKS, 0), step: 0 });
  return (
    <div class={`banner dimmed result ${outcome}`} role="alert">
      <strong>{text().outcomes[outcome]}</strong>
      {isTimeUp && <p>{text().timeRanOut}</p>}
      <p>{text().result(score, (tick / ticksPerSecond).toFixed(1))}</p>
      <div>
        <Button
          icon={RotateCcw}
          label={text().again}
          caption="always"
          onClick={() => session.run()}
        />
        {hasNext && (
          <Button
            icon={ArrowRight}
            label={text().nextLevel}
            caption="always"
            primary
            onClick={playNext}
          />
        )}
        {outcome === "defeat" && lastHit && (
          <Button
            icon={Search}
            label={text().lastHit}
            caption="always"
            primary
            onClick={() => review(lastHit.at.tick)}
          />
        )}
      </div>
    </div>
  );
}
