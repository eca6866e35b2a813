import { useEffect } from "preact/hooks";

/** Something that a key does. */
export interface Shortcut {
  /** Such as `K`, `Shift+F8` or `Ctrl+Enter`; Ctrl also stands for the Command key. */
  keys: string[];
  label: () => string;
  run: () => void;
}

function chordOf(event: KeyboardEvent): string {
  const isCharacter = event.key.length === 1;
  return [
    (event.ctrlKey || event.metaKey) && "Ctrl",
    event.altKey && "Alt",
    event.shiftKey && !isCharacter && "Shift",
    isCharacter ? event.key.toUpperCase() : event.key,
  ]
    .filter(Boolean)
    .join("+");
}

/** Binds the keys for the whole page. A lone character is left to a field that takes text. */
export function useShortcuts(shortcuts: readonly Shortcut[]): void {
  useEffect(() => {
    const handle = (event: KeyboardEvent) => {
      const chord = chordOf(event);
      const within = (selector: string) =>
        event.target instanceof Element && event.target.closest(selector) !== null;
      if (
        chord.length === 1 &&
        within("[contenteditable], textarea, select, input:not([type=range])")
      )
        return;
      if (within("dialog.sheet")) return;
      const shortcut = shortcuts.find(({ keys }) => keys.includes(chord));
      if (!shortcut) return;
      event.preventDefault();
      event.stopPropagation();
      shortcut.run();
    };
    addEventListener("keydown", handle, { capture: true });
    return () => removeEventListener("keydown", handle, { capture: true });
  }, [shortcuts]);
}
