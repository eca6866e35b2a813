/**
 * Where the files of a mod come from. A file is read only when it is needed, since most of a large
 * mod is pictures and sounds. The Rust side calls `size` and `read`.
 */
export interface Store {
  /** What to call the mod. */
  readonly name: string;
  /** What could not be listed. */
  readonly problems: readonly string[];
  paths(): string[];
  size(path: string): number;
  /** Makes later reads of these files quick. A failure shows when the file is read. */
  prefetch(paths: readonly string[]): Promise<void>;
  /** Part of a file. It blocks if the file was not prefetched, and throws if it cannot be read. */
  read(path: string, start: number, length: number): Uint8Array;
  /** Saves a file, and tells how. With `isNew`, no existing file may be replaced. */
  save(path: string, bytes: Uint8Array, isNew: boolean): Promise<"written" | "downloaded">;
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/**
 * Sends a request that was opened as synchronous, and gives the bytes of the answer. The compiler
 * finds out which files it needs as it goes and cannot wait for a promise, and a page has no other
 * blocking read.
 */
export function bytesNow(request: XMLHttpRequest, body?: string): Uint8Array {
  // Such a request gives only text. In this code page, the low byte of a character is the byte.
  request.overrideMimeType("text/plain; charset=x-user-defined");
  request.send(body);
  const { status, responseText } = request;
  if (status !== 200) throw new Error(responseText.trim());
  const bytes = new Uint8Array(responseText.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = responseText.charCodeAt(at);
  return bytes;
}
