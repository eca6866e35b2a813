import { Dices, Swords } from "lucide-preact";
import { text as shellText } from "../../shell/messages";
import { Button } from "../../shell/ui/Button";
import { Menu } from "../../shell/ui/Menu";
import { reportFailure } from "../../shell/ui/Notices";
import { EXAMPLES } from "../examples";
import { text } from "../messages";
import { compiles } from "../program";
import { briefing, reference } from "../reference";
import type { Session } from "../session";
import { aSeed, DUEL } from "../settings";

/** Chooses the level or a rival, and the seed. */
export function MatchPicker({ session }: { session: Session }) {
  const { level, seed } = session.settings;
  const won = session.levelsWon.value;
  return (
    <div class="match-picker">
      <select
        aria-label={text().level}
        value={level.value}
        onChange={({ currentTarget }) => (level.value = Number(currentTarget.value))}
      >
        {reference.value.levels.map((_, index) => (
          <option
            value={index + 1}
          >{`${briefing(index + 1).name}${won.includes(index + 1) ? " ★" : ""}`}</option>
        ))}
        <option value={DUEL}>{text().duel}</option>
      </select>
      {level.value === DUEL && <RivalMenu session={session} />}
      <span aria-hidden>{text().seed}</span>
      <input
        aria-label={text().seed}
        inputMode="numeric"
        value={seed.value}
        onChange={({ currentTarget }) => {
          currentTarget.value = seed.value = aSeed(currentTarget.value.trim()) ?? seed.value;
        }}
      />
      <Button
        icon={Dices}
        label={text().newSeed}
        onClick={() => (seed.value = String(Math.floor(Math.random() * 100_000)))}
      />
    </div>
  );
}

function RivalMenu({ session: { documents, settings } }: { session: Session }) {
  const item = (name: string, load: () => string) => ({
    label: name === settings.rival.value.name ? `${name} ✓` : name,
    run: () => {
      const source = load();
      if (compiles(source)) settings.rival.value = { name, source };
      else reportFailure(text().rivalFails(name));
    },
  });
  const own = documents.names.value.map((name) => item(name, () => documents.stored(name) ?? ""));
  const groups = [
    {
      heading: text().examples,
      items: EXAMPLES.map(({ name, source }) => item(name, () => source)),
    },
    ...(own.length > 0 ? [{ heading: shellText().documents, items: own }] : []),
  ];
  return <Menu icon={Swords} label={text().rivalChoice} groups={groups} />;
}
