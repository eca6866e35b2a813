import type { Dropped } from "../../shell/files";
import { BlobStore } from "./blobs";

/** Gathers dropped or chosen files. One folder alone is the mod's root. */
export async function droppedStore(dropped: readonly Dropped[]): Promise<BlobStore> {
  const found: [string, File][] = [];
  const problems: string[] = [];

  const visit = async (entry: FileSystemEntry): Promise<void> => {
    const path = entry.fullPath.slice(1);
    try {
      if (entry.isFile) found.push([path, await fileOf(entry as FileSystemFileEntry)]);
      else await Promise.all((await entriesOf(entry as FileSystemDirectoryEntry)).map(visit));
    } catch (error) {
      problems.push(`${path}: ${String(error)}`);
    }
  };
  for (const item of dropped) {
    if (item instanceof File) found.push([item.webkitRelativePath || item.name, item]);
    else await visit(item);
  }

  const tops = [...new Set(found.map(([path]) => path.split("/", 1).join()))];
  const rootLength = tops.length === 1 ? (found[0]?.[0].indexOf("/") ?? -1) + 1 : 0;
  const files = found.map(([path, file]) => [path.slice(rootLength), file] as const);
  const name = tops.slice(0, 3).join(", ") + (tops.length > 3 ? ", …" : "");
  return new BlobStore(name, new Map(files), problems);
}

function fileOf(entry: FileSystemFileEntry): Promise<File> {
  return new Promise((resolve, reject) => entry.file(resolve, reject));
}

/** What is in a folder and not hidden. A browser gives it in batches. */
async function entriesOf(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader();
  const entries: FileSystemEntry[] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (batch.length === 0) return entries;
    entries.push(...batch.filter(({ name }) => !name.startsWith(".")));
  }
}
