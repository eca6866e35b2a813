import { BlobStore } from "./stores/blobs";

/** Each language's example: a folder of `examples`, and the file in it to open first. */
export const EXAMPLES = {
  units: { folder: "mod", first: "scripts/warden.bos" },
  torque: { folder: "torque", first: "duel.cs" },
  bmcl: { folder: "bmcl", first: "keep.bmcl" },
};

const ROOT = "../../../examples/";

/** Each is a `data:` address, so that binary files survive and the single file can hold them. */
const FILES = import.meta.glob<string>("../../../examples/{mod,torque,bmcl}/**/*.*", {
  query: "?url&inline",
  import: "default",
});

export async function exampleStore(folder: string): Promise<BlobStore> {
  const prefix = `${ROOT}${folder}/`;
  const files = Object.entries(FILES)
    .filter(([path]) => path.startsWith(prefix))
    .map(async ([path, load]) => {
      const binary = atob((await load()).split(",")[1] ?? "");
      const bytes = Uint8Array.from(binary, (character) => character.charCodeAt(0));
      return [path.slice(prefix.length), new Blob([bytes])] as const;
    });
  const store = new BlobStore(`examples/${folder}`, new Map(await Promise.all(files)));
  await store.prefetch(store.paths());
  return store;
}
