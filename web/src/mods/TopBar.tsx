import { FolderOpen } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { chooseFiles, useDroppedFiles } from "../shell/files";
import { isModServed, openAsMod } from "../shell/navigation";
import { Header } from "../shell/ui/Header";
import { Menu } from "../shell/ui/Menu";
import { text } from "./messages";
import { isOpening, openServed } from "./opening";

const EMBLEM = (
  <svg width="24" height="24" viewBox="0 0 32 32" aria-hidden>
    <rect width="32" height="32" rx="7" fill="#141c44" />
    <path d="M16 6l9 5-9 5-9-5z" fill="#5ee6ff" />
    <path d="M7 13l8 4.5V27l-8-4.5z" fill="#3aa0d8" />
    <path d="M25 13l-8 4.5V27l8-4.5z" fill="#c9a0ff" />
  </svg>
);

export const pickFiles = () => chooseFiles({}, openAsMod);
export const pickFolder = () => chooseFiles({ webkitdirectory: true }, openAsMod);

export function TopBar({ title, children }: { title: string; children?: ComponentChildren }) {
  useDroppedFiles(openAsMod);
  const items = [
    { label: text().openFiles, detail: text().kindsOfFile, run: pickFiles },
    { label: text().openFolder, run: pickFolder },
    ...(isModServed() ? [{ label: text().openServed, run: openServed }] : []),
  ];
  return (
    <Header title={title} emblem={EMBLEM}>
      <Menu icon={FolderOpen} label={text().open} caption="wide" groups={[{ items }]} />
      {children}
      {isOpening.value && <span class="opening">{text().opening}</span>}
    </Header>
  );
}
