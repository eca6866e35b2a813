import { signal } from "@preact/signals";
import { X } from "lucide-preact";
import { text } from "../messages";
import { storageFailed } from "../storage";
import { Button } from "./Button";

const NEWS_MILLISECONDS = 4000;

const notice = signal<{ message: string; kind: "news" | "failure" } | undefined>(undefined);

/** Shows a message for a few seconds. */
export function announce(message: string): void {
  const shown = (notice.value = { message, kind: "news" });
  setTimeout(() => {
    if (notice.value === shown) notice.value = undefined;
  }, NEWS_MILLISECONDS);
}

/** Shows what went wrong, until it is dismissed. */
export function reportFailure(error: unknown): void {
  const message = error instanceof Error ? error.message : String(error);
  notice.value = { message, kind: "failure" };
}

storageFailed.subscribe((failed) => {
  if (failed) reportFailure(text().storageFailed);
});

export function Notices() {
  return (
    <div class="notices" role="status">
      {notice.value && (
        <div class={`notice ${notice.value.kind}`}>
          <span>{notice.value.message}</span>
          <Button icon={X} label={text().close} onClick={() => (notice.value = undefined)} />
        </div>
      )}
    </div>
  );
}
