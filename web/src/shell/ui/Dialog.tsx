import { X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { text } from "../messages";
import { Button } from "./Button";

interface Props {
  title: string;
  onClose: () => void;
  /** A `sheet` is for reading or choosing, and switches the page's shortcuts off. */
  kind?: string;
  /** Stands in the title bar. */
  tools?: ComponentChildren;
  children: ComponentChildren;
}

/** A modal dialog, open for as long as it is rendered. Closing it gives the focus back. */
export function Dialog({ title, onClose, kind = "sheet", tools, children }: Props) {
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = element.current;
    const opener = document.activeElement;
    dialog?.showModal();
    return () => {
      dialog?.close();
      if (opener instanceof HTMLElement) opener.focus();
    };
  }, []);
  return (
    <dialog ref={element} class={kind} aria-label={title} closedby="any" onCancel={onClose}>
      <header>
        <h2>{title}</h2>
        {tools}
        <Button icon={X} label={text().close} shortcut="Esc" onClick={onClose} />
      </header>
      <div class="dialog-body">{children}</div>
    </dialog>
  );
}
