import { useEffect } from "preact/hooks";

/** Offers `contents` as a download. */
export function saveFile(name: string, contents: string | Uint8Array): void {
  const part = typeof contents === "string" ? contents : Uint8Array.from(contents);
  const address = URL.createObjectURL(new Blob([part], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href: address, download: name }).click();
  // The download reads the blob after this task has ended.
  setTimeout(() => URL.revokeObjectURL(address), 10_000);
}

/** Shows the browser's file chooser. */
export function chooseFiles(extensions: readonly string[], open: (file: File) => void): void {
  const input = document.createElement("input");
  Object.assign(input, { type: "file", multiple: true, accept: extensions.join(",") });
  input.addEventListener("change", () => [...(input.files ?? [])].forEach(open));
  input.click();
}

/** Opens the files that are dropped anywhere on the page, the editor included. */
export function useDroppedFiles(open: (file: File) => void): void {
  useEffect(() => {
    const handle = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      if (event.type === "drop") [...event.dataTransfer.files].forEach(open);
    };
    const listeners = new AbortController();
    for (const type of ["dragover", "drop"] as const) {
      addEventListener(type, handle, { capture: true, signal: listeners.signal });
    }
    return () => listeners.abort();
  }, [open]);
}
