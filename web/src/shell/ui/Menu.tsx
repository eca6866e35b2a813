import type { LucideIcon } from "lucide-preact";
import { Fragment } from "preact";
import { useId, useRef } from "preact/hooks";
import { Button } from "./Button";

export interface MenuItem {
  label: string;
  detail?: string;
  disabled?: boolean;
  run: () => void;
}

export interface MenuGroup {
  heading?: string;
  items: MenuItem[];
}

interface Props {
  icon: LucideIcon;
  label: string;
  caption?: "always" | "wide";
  groups: MenuGroup[];
}

const SCREEN_MARGIN = 8;

/** A button with a list of actions under it. */
export function Menu({ groups, ...button }: Props) {
  const id = useId();
  const list = useRef<HTMLDivElement>(null);
  const items = () => [...(list.current?.querySelectorAll<HTMLElement>("button:enabled") ?? [])];

  const place = () => {
    const menu = list.current;
    const opener = menu?.previousElementSibling?.getBoundingClientRect();
    if (!menu?.matches(":popover-open") || !opener) return;
    const left = Math.min(opener.left, innerWidth - menu.offsetWidth - SCREEN_MARGIN);
    menu.style.inset = `${opener.bottom + 4}px auto auto ${Math.max(left, SCREEN_MARGIN)}px`;
    items()[0]?.focus();
  };

  const moveFocus = (event: KeyboardEvent) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step === undefined) return;
    event.preventDefault();
    const all = items();
    all.at((all.findIndex((item) => item === event.target) + step) % all.length)?.focus();
  };

  return (
    <>
      <Button {...button} opens={id} />
      <div
        ref={list}
        id={id}
        class="menu"
        popover="auto"
        role="menu"
        onToggle={place}
        onKeyDown={moveFocus}
      >
        {groups.map(({ heading, items }, index) => (
          <Fragment key={index}>
            {index > 0 && <hr />}
            {heading && <h3>{heading}</h3>}
            {items.map(({ label, detail, disabled, run }) => (
              <button
                key={label}
                role="menuitem"
                disabled={disabled}
                onClick={() => {
                  list.current?.hidePopover();
                  run();
                }}
              >
                {label}
                {detail && <small>{detail}</small>}
              </button>
            ))}
          </Fragment>
        ))}
      </div>
    </>
  );
}
