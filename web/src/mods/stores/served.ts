// The mod of `opsmith serve PATH`. A bundle is the length of a JSON head as four bytes, the head,
// and then the contents of files.

import { saveFile } from "../../shell/files";
import { text } from "../messages";
import { bytesNow, nameOf, type Store } from "./store";

/** No other site can make a browser send this header. */
const OWN_PAGE = ["X-Opsmith", "1"] as const;

const CONFLICT = 409;

interface Listed {
  path: string;
  size: number;
  /** Whether it lies in an archive, where the server does not write. */
  packed: boolean;
}

type Entry = { path: string; size: number; version: unknown } | { path: string; error: string };

export class ServedStore implements Store {
  private readonly contents = new Map<string, { bytes: Uint8Array; version: unknown }>();
  private readonly failures = new Map<string, string>();

  private constructor(
    readonly name: string,
    private readonly files: Map<string, Listed>,
    readonly problems: readonly string[],
  ) {}

  static async open(): Promise<ServedStore> {
    const { name, files, problems } = (await (await granted(await ask("files"))).json()) as {
      name: string;
      files: Listed[];
      problems: string[];
    };
    return new ServedStore(name, new Map(files.map((file) => [file.path, file])), problems);
  }

  paths(): string[] {
    return [...this.files.keys()];
  }

  size(path: string): number {
    if (!this.contents.has(path)) this.readNow(path);
    return this.contents.get(path)?.bytes.length ?? 0;
  }

  async prefetch(paths: readonly string[]): Promise<void> {
    const wanted = paths.filter((path) => this.files.has(path) && !this.contents.has(path));
    if (wanted.length === 0) return;
    const response = await ask("read", JSON.stringify(wanted)).catch(() => undefined);
    if (response?.ok) this.unbundle(new Uint8Array(await response.arrayBuffer()));
  }

  read(path: string, start: number, length: number): Uint8Array {
    return this.contents.get(path)?.bytes.subarray(start, start + length) ?? new Uint8Array();
  }

  async save(path: string, bytes: Uint8Array, isNew: boolean): Promise<"written" | "downloaded"> {
    if (!this.isWritable(path)) {
      saveFile(nameOf(path), bytes);
      return "downloaded";
    }
    await this.prefetch([path]);
    let response = await this.write(path, bytes, isNew ? null : this.contents.get(path)?.version);
    if (response.status === CONFLICT) {
      if (isNew) throw new Error(text().appearedOnDisk(path));
      if (!confirm(text().changedOnDisk(path))) throw new Error(text().notSaved(path));
      response = await this.write(path, bytes, await this.versionOnDisk(path));
    }
    const { version } = (await (await granted(response)).json()) as { version: unknown };
    this.contents.set(path, { bytes, version });
    this.files.set(path, { path, size: bytes.length, packed: false });
    return "written";
  }

  /** A new file is like those beside it. */
  private isWritable(path: string): boolean {
    const folder = path.slice(0, -nameOf(path).length);
    const isBeside = (file: Listed) => file.path === folder + nameOf(file.path);
    const like = this.files.get(path) ?? [...this.files.values()].find(isBeside);
    return like?.packed === false;
  }

  private write(path: string, bytes: Uint8Array, version: unknown): Promise<Response> {
    const head = new TextEncoder().encode(JSON.stringify({ path, version: version ?? null }));
    const length = new DataView(new ArrayBuffer(4));
    length.setUint32(0, head.length, true);
    return ask("save", new Blob([length, head, Uint8Array.from(bytes)]));
  }

  private async versionOnDisk(path: string): Promise<unknown> {
    const response = await granted(await ask("read", JSON.stringify([path])));
    const [entry] = headOf(new Uint8Array(await response.arrayBuffer())).entries;
    return entry && "version" in entry ? entry.version : null;
  }

  private readNow(path: string): void {
    const request = new XMLHttpRequest();
    request.open("POST", "mod/read", false);
    request.setRequestHeader(...OWN_PAGE);
    this.unbundle(bytesNow(request, JSON.stringify([path])));
    if (!this.contents.has(path)) throw new Error(this.failures.get(path));
  }

  private unbundle(bundle: Uint8Array): void {
    const { entries, end } = headOf(bundle);
    let start = end;
    for (const entry of entries) {
      if ("error" in entry) this.failures.set(entry.path, entry.error);
      else {
        const bytes = bundle.subarray(start, (start += entry.size));
        // The version must stay that of the text which the user may be editing.
        if (!this.contents.has(entry.path)) this.contents.set(entry.path, { ...entry, bytes });
      }
    }
  }
}

function headOf(bundle: Uint8Array): { entries: Entry[]; end: number } {
  const end = 4 + new DataView(bundle.buffer).getUint32(0, true);
  return { entries: JSON.parse(new TextDecoder().decode(bundle.subarray(4, end))) as Entry[], end };
}

async function ask(what: string, body?: BodyInit): Promise<Response> {
  try {
    const method = body === undefined ? "GET" : "POST";
    return await fetch(`mod/${what}`, { method, body, headers: [[...OWN_PAGE]] });
  } catch (cause) {
    throw new Error(text().serverGone, { cause });
  }
}

async function granted(response: Response): Promise<Response> {
  if (!response.ok) throw new Error((await response.text()).trim());
  return response;
}
