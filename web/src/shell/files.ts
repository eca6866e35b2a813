import { useEffect } from "preact/hooks";

/** Offers `contents` as a download. */
export function saveFile(name: string, contents: string | Uint8Array): void {
  const part = typeof contents === "string" ? contents : Uint8Array.from(contents);
  const address = URL.createObjectURL(new Blob([part], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href: address, download: name }).click();
  // The download reads the blob after this task has ended.
  setTimeout(() => URL.revokeObjectURL(address), 10_000);
}

/** Shows the browser's chooser of files, or with `webkitdirectory`, of a folder. */
export function chooseFiles(
  choice: { accept?: string; webkitdirectory?: boolean },
  open: (files: File[]) => void,
): void {
  const input = document.createElement("input");
  Object.assign(input, { type: "file", multiple: true, ...choice });
  input.addEventListener("change", () => open([...(input.files ?? [])]));
  input.click();
}

/** A file or a folder that the user gave the page. */
export type Dropped = File | FileSystemDirectoryEntry;

function droppedIn({ items }: DataTransfer): Dropped[] {
  return [...items].flatMap((item): Dropped | [] => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? (entry as FileSystemDirectoryEntry) : (item.getAsFile() ?? []);
  });
}

/** Opens what is dropped anywhere on the page, the editor included. */
export function useDroppedFiles(open: (dropped: Dropped[]) => void): void {
  useEffect(() => {
    const handle = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      if (event.type === "drop") open(droppedIn(event.dataTransfer));
    };
    const listeners = new AbortController();
    for (const type of ["dragover", "drop"] as const) {
      addEventListener(type, handle, { capture: true, signal: listeners.signal });
    }
    return () => listeners.abort();
  }, [open]);
}
