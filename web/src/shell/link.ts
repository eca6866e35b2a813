// A link is `#WORKSPACE?v=1&NAME=VALUE…&source=PACKED`, where PACKED is UTF-8 in zlib, in
// base64url and `source` may repeat. It all stands after the `#`, which a browser sends to no server.

import { text } from "./messages";

const VERSION = "1";

/** Unpacking stops here, so that a short link cannot fill the memory. */
const MAX_SOURCE_BYTES = 4 << 20;
const MAX_SOURCES = 8;

/** What a link holds. */
export interface Shared {
  sources: string[];
  settings: URLSearchParams;
}

function splitAddress() {
  const [workspace = "", query = ""] = location.hash.slice(1).split("?");
  return { workspace, query };
}

export function linkedWorkspace(): string {
  return splitAddress().workspace;
}

export async function makeLink(workspace: string, { sources, settings }: Shared): Promise<string> {
  const query = new URLSearchParams([["v", VERSION], ...settings]);
  for (const source of sources) query.append("source", await pack(source));
  return new URL(`#${workspace}?${query.toString()}`, location.href).href;
}

/**
 * Reads what the address holds and then clears it, so that a reload keeps later edits. Throws if
 * the link is damaged or comes from a later release.
 */
export async function takeLink(): Promise<Shared | undefined> {
  const { workspace, query } = splitAddress();
  if (query === "") return undefined;
  history.replaceState(null, "", `#${workspace}`);
  const settings = new URLSearchParams(query);
  if (Number(settings.get("v")) > Number(VERSION)) throw new Error(text().linkTooNew);
  try {
    const sources = [];
    for (const packed of settings.getAll("source").slice(0, MAX_SOURCES))
      sources.push(await unpack(packed));
    if (sources.length === 0) throw new RangeError("the link holds no source");
    return { sources, settings };
  } catch (cause) {
    throw new Error(text().linkDamaged, { cause });
  }
}

async function pack(source: string): Promise<string> {
  const stream = new Blob([source]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

async function unpack(packed: string): Promise<string> {
  const binary = atob(packed.replaceAll("-", "+").replaceAll("_", "/"));
  const bytes = Uint8Array.from(binary, (character) => character.charCodeAt(0));
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > MAX_SOURCE_BYTES) throw new RangeError("the source is too long");
      controller.enqueue(chunk);
    },
  });
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream.pipeThrough(limit)).text();
}
