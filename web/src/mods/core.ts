// The Rust side of mods. Nothing in it may be called before `loadCore` has finished.

import init from "../../generated/mods.js";
import wasmAddress from "../../generated/mods_bg.wasm?url";

export * from "../../generated/mods.js";

let loading: Promise<unknown> | undefined;

export async function loadCore(): Promise<void> {
  await (loading ??= init({ module_or_path: wasmAddress }));
}
