import { ChevronDown, Languages, Moon, Sun, Volume2, VolumeX } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { language } from "../language";
import { text } from "../messages";
import { openWorkspace, workspaces } from "../navigation";
import { muted } from "../sound";
import { switchTheme, theme } from "../theme";
import { Button } from "./Button";
import { Menu } from "./Menu";

interface Props {
  title: string;
  emblem: ComponentChildren;
  hasSound?: boolean;
  /** The workspace's own buttons. */
  children: ComponentChildren;
}

/** The top bar: the workspace's name and buttons, then the settings of the whole page. */
export function Header({ title, emblem, hasSound, children }: Props) {
  const isDark = theme.value === "dark";
  useEffect(() => {
    document.title = `${title} · opsmith`;
  }, [title]);
  const items = workspaces.value.map(({ id, label }) => ({
    ...label(),
    run: () => openWorkspace(id),
  }));
  return (
    <header class="top-bar">
      <h1>
        {emblem}
        <span>{title}</span>
        <small>opsmith</small>
      </h1>
      <Menu icon={ChevronDown} label={text().workspaces} groups={[{ items }]} />
      <nav>{children}</nav>
      <Button
        icon={Languages}
        label={text().otherLanguage}
        onClick={() => (language.value = language.value === "en" ? "es" : "en")}
      />
      <Button
        icon={isDark ? Sun : Moon}
        label={isDark ? text().lightTheme : text().darkTheme}
        onClick={switchTheme}
      />
      {hasSound && <MuteButton />}
    </header>
  );
}

export function MuteButton() {
  return (
    <Button
      icon={muted.value ? VolumeX : Volume2}
      label={muted.value ? text().unmute : text().mute}
      onClick={() => (muted.value = !muted.value)}
    />
  );
}
