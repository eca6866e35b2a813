// Work coming in and going out: files and links.

import { batch } from "@preact/signals";
import { START } from "../shell/debugger/trace";
import { saveFile, type Dropped } from "../shell/files";
import { makeLink, takeLink } from "../shell/link";
import { openAsMod } from "../shell/navigation";
import { announce, reportFailure } from "../shell/ui/Notices";
import { maxFileBytes, openFile } from "./core";
import { text } from "./messages";
import { compiles } from "./program";
import type { Session } from "./session";
import { aLevel, aSeed, DUEL, WORKSPACE } from "./settings";

export const EXTENSIONS = [".bwl", ".bwc", ".bwa", ".bwr"];

/** A program, and whatever came with it of the match to play. */
interface Arrival {
  name: string;
  source: string;
  level?: number;
  seed?: string;
  optimize?: boolean;
  rival?: string;
}

function receive(session: Session, { name, source, level, seed, optimize, rival }: Arrival): void {
  const { settings } = session;
  batch(() => {
    session.documents.add({ name, source });
    if (rival !== undefined) settings.rival.value = { name: text().rival, source: rival };
    settings.level.value = level ?? settings.level.value;
    settings.seed.value = seed ?? settings.seed.value;
    settings.optimize.value = optimize ?? settings.optimize.value;
    session.fly();
    session.playback.seek(START);
  });
}

/** Opens programs. Anything else, such as a folder or an archive, goes to the workspace of mods. */
export function openDropped(session: Session, dropped: Dropped[]): void {
  if (dropped.every(isProgram)) for (const file of dropped) void openLocalFile(session, file);
  else openAsMod(dropped);
}

function isProgram(item: Dropped): item is File {
  const extension = /\.[^.]*$/.exec(item.name.toLowerCase())?.[0] ?? ".bwl";
  return item instanceof File && [...EXTENSIONS, ".txt"].includes(extension);
}

async function openLocalFile(session: Session, file: File): Promise<void> {
  try {
    if (file.size > maxFileBytes()) throw new Error(text().tooLarge(file.name));
    const opened = openFile(file.name, new Uint8Array(await file.arrayBuffer()));
    receive(session, { ...opened, name: file.name.replace(/(.)\.[^.]*$/, "$1") });
    if (opened.warnings.length > 0) reportFailure(opened.warnings.join("\n"));
    else announce(text().opened(file.name));
  } catch (error) {
    reportFailure(error);
  }
}

export function save(session: Session, form: "bwl" | "bwc" | "bwa" | "bwr"): void {
  const { name, source } = session.documents.current.value;
  const { compilation } = session.program.value;
  const contents = {
    bwl: () => source,
    bwc: () => compilation.bytecodeFile(),
    bwa: () => compilation.listingFile(),
    bwr: () =>
      session.fly()
        ? session.match.value.replayFile(name, session.settings.rival.value.name)
        : undefined,
  }[form]();
  if (contents !== undefined) saveFile(`${name}.${form}`, contents);
}

export function linkTo({ documents, settings }: Session): Promise<string> {
  const { name, source } = documents.current.value;
  const level = settings.level.value;
  return makeLink(WORKSPACE, {
    sources: level === DUEL ? [source, settings.rival.value.source] : [source],
    settings: new URLSearchParams({
      name,
      level: String(level),
      seed: settings.seed.value,
      optimize: settings.optimize.value ? "1" : "0",
    }),
  });
}

/** Opens what the address holds, if anything. */
export async function openLink(session: Session): Promise<void> {
  try {
    const shared = await takeLink();
    if (!shared) return;
    const [source = "", rival] = shared.sources;
    const { settings } = shared;
    if (rival !== undefined && !compiles(rival)) throw new Error(text().rivalFails(text().rival));
    const level = aLevel(Number(settings.get("level") ?? 1));
    const seed = aSeed(settings.get("seed") ?? "1");
    const name = settings.get("name")?.trim().slice(0, 60) ?? "";
    const optimize = settings.get("optimize") === "1";
    receive(session, { name: name || text().untitled, source, level, seed, optimize, rival });
    if (level === undefined || seed === undefined) reportFailure(text().unknownMatch);
  } catch (error) {
    reportFailure(error);
  }
}
