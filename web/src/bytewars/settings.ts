import { aFlag, aString, integerIn, remembered, type Parser } from "../shell/storage";
import type { OpenDocument } from "../shell/documents";
import { compiles } from "./program";
import { reference } from "./reference";

export const WORKSPACE = "bytewars";

/** The level that stands for a duel against another program. */
export const DUEL = 0;

const MAX_SEED = 2n ** 64n - 1n;

/** A seed is a 64-bit number, which only a string can hold exactly. */
export const aSeed: Parser<string> = (stored) =>
  typeof stored === "string" && /^\d{1,20}$/.test(stored) && BigInt(stored) <= MAX_SEED
    ? BigInt(stored).toString()
    : undefined;

export function aLevel(stored: unknown): number | undefined {
  return integerIn(DUEL, reference.value.levels.length)(stored);
}

/** A rival must compile, or there would be no match to show. */
const aRival: Parser<OpenDocument> = (stored) => {
  const fields = Object(stored) as Record<string, unknown>;
  const [name, source] = [aString(fields.name), aString(fields.source)];
  return name !== undefined && source !== undefined && compiles(source)
    ? { name, source }
    : undefined;
};

/** What decides a match, besides the program. */
export function rememberedSettings(firstRival: OpenDocument) {
  return {
    level: remembered(`${WORKSPACE}.level`, aLevel, 1),
    seed: remembered(`${WORKSPACE}.seed`, aSeed, "1"),
    optimize: remembered(`${WORKSPACE}.optimize`, aFlag, false),
    /** The other program in a duel. */
    rival: remembered(`${WORKSPACE}.rival`, aRival, firstRival),
  };
}
