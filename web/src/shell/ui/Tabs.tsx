import type { Signal } from "@preact/signals";

interface Props<Id extends string> {
  label: string;
  tabs: readonly { id: Id; title: string }[];
  selected: Signal<Id>;
}

/** A row of tabs. The arrow keys move along it. */
export function Tabs<Id extends string>({ label, tabs, selected }: Props<Id>) {
  const move = (event: KeyboardEvent, index: number) => {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (step === undefined || !(event.target instanceof HTMLElement)) return;
    const buttons = [...(event.target.parentElement?.querySelectorAll("button") ?? [])];
    const next = buttons.at((index + step) % buttons.length);
    next?.focus();
    next?.click();
  };
  return (
    <div class="tabs" role="tablist" aria-label={label}>
      {tabs.map(({ id, title }, index) => (
        <button
          key={id}
          role="tab"
          aria-selected={id === selected.value}
          tabIndex={id === selected.value ? 0 : -1}
          onClick={() => (selected.value = id)}
          onKeyDown={(event) => move(event, index)}
        >
          {title}
        </button>
      ))}
    </div>
  );
}
