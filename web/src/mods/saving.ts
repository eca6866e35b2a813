// Nothing is written or downloaded except here, when the user asks.

import { batch } from "@preact/signals";
import { saveFile } from "../shell/files";
import type { MenuItem } from "../shell/ui/Menu";
import { announce, reportFailure } from "../shell/ui/Notices";
import type { Output } from "./core";
import { text } from "./messages";
import type { Sheet } from "./sheet";
import { nameOf } from "./stores/store";
import type { Studio } from "./studio";

/** The ways to save what is open. The first is the shown file itself. */
export function saveChoices(studio: Studio): MenuItem[] {
  const [sheet, script] = [studio.shown.value, studio.insight.listed.value];
  if (!sheet || studio.paths.value.length === 0) return [];
  const choice = (path: string | undefined, detail: string, save: () => unknown) =>
    path === undefined
      ? []
      : [
          {
            label: text().saveAs(nameOf(path)),
            detail,
            run: () => void attempt(save),
          },
        ];

  const names = studio.mod.outputNames(sheet.path);
  const { isDecompiled } = sheet.facts;
  const source = choice(
    names.source,
    isDecompiled ? text().decompiledSource : text().thisFile,
    () => saveSource(studio, sheet),
  );
  const compiled = script
    ? choice(studio.mod.outputNames(script.path).compiled, text().compiledScript, () =>
        saveCompiled(studio, script),
      )
    : [];
  const archive = choice(names.archive, text().wholeArchive, () =>
    saveArchive(studio, names.archive ?? ""),
  );
  return [...(isDecompiled ? [...compiled, ...source] : [...source, ...compiled]), ...archive];
}

async function attempt(save: () => unknown): Promise<void> {
  try {
    await save();
  } catch (error) {
    reportFailure(error);
  }
}

async function deliver(studio: Studio, output: Output, from: Sheet, isNew = false): Promise<void> {
  const how = await studio.store.save(output.path, output.bytes, isNew);
  studio.noteSaved(output.path, output.bytes, from);
  announce(
    how === "written" ? text().written(output.path) : text().downloaded(nameOf(output.path)),
  );
}

async function saveSource(studio: Studio, sheet: Sheet): Promise<void> {
  const [saved, output] = [sheet.text.value, studio.mod.sourceFile(sheet.path)];
  const { isDecompiled } = sheet.facts;
  await deliver(studio, output, sheet, isDecompiled);
  sheet.savedText.value = saved;
  if (isDecompiled) studio.continueIn(output.path, sheet);
}

async function saveCompiled(studio: Studio, sheet: Sheet): Promise<void> {
  const saved = sheet.text.value;
  for (const output of studio.mod.compiledFiles(sheet.path)) await deliver(studio, output, sheet);
  if (sheet.facts.isDecompiled) sheet.savedText.value = saved;
}

/** Packs an archive again with each edited file, and a new build of each edited script. */
function saveArchive(studio: Studio, archive: string): void {
  const { mod } = studio;
  const isInside = (path: string) => path.startsWith(`${archive}/`);
  const inside = [...studio.sheets.value.values()].filter(({ path }) => isInside(path));
  const edited = inside.filter(
    (sheet) => sheet.isUnsaved.value || sheet.text.value !== sheet.facts.text,
  );
  const hasEditedHeader = edited.some(({ facts }) => facts.language && !facts.isScript);
  const isStale = (sheet: Sheet) =>
    edited.includes(sheet) || (hasEditedHeader && sheet === studio.running.value);

  // Nothing counts as saved unless all of it compiles and packs.
  const changes = inside.flatMap((sheet) => {
    const hasSource = edited.includes(sheet) && !sheet.facts.isDecompiled;
    const hasBuild = isStale(sheet) && mod.outputNames(sheet.path).compiled !== undefined;
    const sources = hasSource ? [mod.sourceFile(sheet.path)] : [];
    const builds = hasBuild ? mod.compiledFiles(sheet.path) : [];
    return [...sources, ...builds].map((output) => ({ output, sheet }));
  });
  // Packing uses the outputs up.
  const copies = changes.map(({ output: { path, bytes }, sheet }) => ({ path, bytes, sheet }));
  saveFile(
    nameOf(archive),
    mod.repack(
      archive,
      changes.map(({ output }) => output),
    ),
  );
  batch(() => {
    for (const { path, bytes, sheet } of copies) studio.noteSaved(path, bytes, sheet);
    for (const sheet of edited) sheet.savedText.value = sheet.text.value;
  });
  announce(text().downloaded(nameOf(archive)));
}
