// What stands on the page in place of a mod.

import { Download, Files, FolderOpen, PackageOpen, TriangleAlert } from "lucide-preact";
import { saveFile } from "../shell/files";
import { Button } from "../shell/ui/Button";
import { text } from "./messages";
import { isOpening } from "./opening";
import { nameOf } from "./stores/store";
import type { Studio } from "./studio";
import { pickFiles, pickFolder, TopBar } from "./TopBar";

export function Welcome({ title }: { title: string }) {
  return (
    <div class="mods">
      <TopBar title={title} />
      <section class="panel mod-welcome" aria-busy={isOpening.value}>
        <PackageOpen size={56} strokeWidth={1.2} aria-hidden />
        <h2>{isOpening.value ? text().opening : text().dropHere}</h2>
        <p>{text().kindsOfFile}</p>
        <div>
          <Button
            icon={Files}
            label={text().openFiles}
            caption="always"
            primary
            onClick={pickFiles}
          />
          <Button
            icon={FolderOpen}
            label={text().openFolder}
            caption="always"
            onClick={pickFolder}
          />
        </div>
        <p>{text().staysHere}</p>
      </section>
    </div>
  );
}

interface RescueProps {
  title: string;
  studio: Studio;
  failure: unknown;
}

/** It does not use the Rust side, which is of no use once it has run out of memory or panicked. */
export function Rescue({ title, studio, failure }: RescueProps) {
  return (
    <div class="mods">
      <TopBar title={title} />
      <section class="panel mod-welcome" role="alert">
        <TriangleAlert size={56} strokeWidth={1.2} aria-hidden />
        <h2>{text().broken}</h2>
        <p>{String(failure)}</p>
        <p>{text().rescue}</p>
        <div>
          {studio.unsaved.value.map(({ path, facts, text: source }) => (
            <Button
              key={path}
              icon={Download}
              label={path}
              caption="always"
              onClick={() => saveFile(`${nameOf(facts.sourcePath)}.txt`, source.value)}
            />
          ))}
        </div>
      </section>
    </div>
  );
}
