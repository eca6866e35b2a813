import { saveFile } from "../../shell/files";
import { text } from "../messages";
import { bytesNow, nameOf, type Store } from "./store";

/** The most that one call prefetches. The rest, such as huge archives, is read piece by piece. */
const PREFETCH_BYTES = 256 << 20;

/** Files that the browser holds: dropped ones, or an example. Saving one is a download. */
export class BlobStore implements Store {
  private readonly contents = new Map<string, Uint8Array>();

  constructor(
    readonly name: string,
    private readonly blobs: ReadonlyMap<string, Blob>,
    readonly problems: readonly string[] = [],
  ) {}

  paths(): string[] {
    return [...this.blobs.keys()];
  }

  size(path: string): number {
    return this.blobs.get(path)?.size ?? 0;
  }

  async prefetch(paths: readonly string[]): Promise<void> {
    let room = PREFETCH_BYTES;
    const wanted = paths.flatMap((path) => {
      const blob = this.blobs.get(path);
      if (!blob || this.contents.has(path) || blob.size > room) return [];
      room -= blob.size;
      return { path, blob };
    });
    // One read of all is much quicker than one read of each.
    const joined = await new Blob(wanted.map(({ blob }) => blob)).arrayBuffer().catch(() => null);
    if (!joined) return;
    let start = 0;
    for (const { path, blob } of wanted) {
      this.contents.set(path, new Uint8Array(joined, start, blob.size));
      start += blob.size;
    }
  }

  read(path: string, start: number, length: number): Uint8Array {
    const known = this.contents.get(path);
    if (known) return known.subarray(start, start + length);
    const address = URL.createObjectURL(
      this.blobs.get(path)?.slice(start, start + length) ?? new Blob(),
    );
    try {
      const request = new XMLHttpRequest();
      request.open("GET", address, false);
      const bytes = bytesNow(request);
      if (bytes.length === this.size(path)) this.contents.set(path, bytes);
      return bytes;
    } catch (cause) {
      throw new Error(text().changedSinceDrop, { cause });
    } finally {
      URL.revokeObjectURL(address);
    }
  }

  save(path: string, bytes: Uint8Array): Promise<"downloaded"> {
    saveFile(nameOf(path), bytes);
    return Promise.resolve("downloaded");
  }
}
