import type { OpenDocument } from "../shell/documents";

const FILES = import.meta.glob<string>("../../../examples/bwl/*.bwl", {
  query: "?raw",
  import: "default",
  eager: true,
});

/** The ladder of example strategies, weakest first. */
export const EXAMPLES: OpenDocument[] = Object.entries(FILES).map(([path, source]) => ({
  name: path.replace(/^.*\/|\.bwl$/g, ""),
  source,
}));

/** What a first visit shows: enough to win the first level, and to fill every panel. */
export const STARTER: OpenDocument = {
  name: "first-flight",
  source: `START
SET margin 6
WHILE health > 0 {
  SET gap enemy_dx() + enemy_vx() * 40
  IF gap < -margin { MOVE LEFT }
  IF gap > margin { MOVE RIGHT }

  IF abs(gap) < margin { SHOOT }
  WAIT 1
}
END
`,
};
