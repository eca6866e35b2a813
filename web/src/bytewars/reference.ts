import { computed } from "@preact/signals";
import { language } from "../shell/language";
import { describeLanguage } from "./core";
import { text } from "./messages";

/** The core's tables of words, opcodes and levels, in the user's language. */
export const reference = computed(() => describeLanguage(language.value));

/** The title and the description of a level, or of the duel. */
export function briefing(level: number): { name: string; description: string } {
  const known = reference.value.levels[level - 1];
  if (!known) return { name: text().duel, description: text().duelHelp };
  return { ...known, name: `${level} · ${known.name}` };
}
