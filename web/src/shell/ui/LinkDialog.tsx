import { useSignal } from "@preact/signals";
import { Check, Copy } from "lucide-preact";
import { useRef } from "preact/hooks";
import { text } from "../messages";
import { Button } from "./Button";
import { Dialog } from "./Dialog";

interface Props {
  link: string;
  explanation: string;
  onClose: () => void;
}

/** Shows a link to copy. */
export function LinkDialog({ link, explanation, onClose }: Props) {
  const copied = useSignal(false);
  const field = useRef<HTMLInputElement>(null);
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(link);
      copied.value = true;
    } catch {
      // A page served over plain HTTP has no clipboard, so the user copies the selection.
      field.current?.select();
    }
  };
  return (
    <Dialog title={text().link} onClose={onClose}>
      <p>{explanation}</p>
      <div class="link-row">
        <input ref={field} aria-label={text().link} readOnly value={link} />
        <Button
          icon={copied.value ? Check : Copy}
          label={copied.value ? text().linkCopied : text().copy}
          caption="always"
          primary
          autofocus
          onClick={() => void copy()}
        />
      </div>
    </Dialog>
  );
}
