import { useComputed, useSignal, type Signal } from "@preact/signals";
import { BookOpen, FolderOpen, GraduationCap, Link } from "lucide-preact";
import { chooseFiles } from "../shell/files";
import type { Shortcut } from "../shell/shortcuts";
import { Button } from "../shell/ui/Button";
import { Header } from "../shell/ui/Header";
import { LinkDialog } from "../shell/ui/LinkDialog";
import { Menu } from "../shell/ui/Menu";
import { Help } from "./Help";
import type { Course } from "./lessons/course";
import { LESSONS } from "./lessons/lessons";
import { text } from "./messages";
import type { Session } from "./session";
import { EXTENSIONS, linkTo, openDropped, save } from "./transfer";

interface Props {
  session: Session;
  course: Course;
  shortcuts: readonly Shortcut[];
  isHelpOpen: Signal<boolean>;
}

const EMBLEM = (
  <svg width="24" height="24" viewBox="0 0 32 32" aria-hidden>
    <rect width="32" height="32" rx="7" fill="#141c44" />
    <path d="M16 5l9 21-9-5-9 5z" fill="#5ee6ff" />
  </svg>
);

export function TopBar({ session, course, shortcuts, isHelpOpen }: Props) {
  const link = useSignal<string | undefined>(undefined);
  const compiles = useComputed(() => session.program.value.succeeded).value;
  const lessons = LESSONS.map((lesson, index) => ({
    label: `${index + 1}. ${lesson.text().title}${course.passed.value.includes(lesson.id) ? " ✓" : ""}`,
    run: () => course.start(lesson),
  }));
  const open = {
    label: text().open,
    detail: EXTENSIONS.join(" "),
    run: () =>
      chooseFiles({ accept: EXTENSIONS.join(",") }, (files) => openDropped(session, files)),
  };
  const saves = (["bwl", "bwc", "bwa", "bwr"] as const).map((form) => ({
    label: text().save[form],
    detail: `.${form}`,
    disabled: form !== "bwl" && !compiles,
    run: () => save(session, form),
  }));
  const share = async () => (link.value = await linkTo(session));
  return (
    <>
      <Header title="Byte Wars" emblem={EMBLEM} hasSound>
        <Menu
          icon={GraduationCap}
          label={text().lessons}
          caption="wide"
          groups={[{ items: lessons }]}
        />
        <Menu
          icon={FolderOpen}
          label={text().file}
          caption="wide"
          groups={[{ items: [open] }, { items: saves }]}
        />
        <Button icon={Link} label={text().share} caption="wide" onClick={() => void share()} />
        <Button
          icon={BookOpen}
          label={text().reference}
          caption="wide"
          shortcut="F1"
          onClick={() => (isHelpOpen.value = true)}
        />
      </Header>
      {link.value && (
        <LinkDialog
          link={link.value}
          explanation={text().linkHelp}
          onClose={() => (link.value = undefined)}
        />
      )}
      {isHelpOpen.value && (
        <Help shortcuts={shortcuts} onClose={() => (isHelpOpen.value = false)} />
      )}
    </>
  );
}
