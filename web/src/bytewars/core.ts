// The Rust core. Nothing in it may be called before `loadCore` has finished.

import init from "../../generated/core.js";
import wasmAddress from "../../generated/core_bg.wasm?url";

export * from "../../generated/core.js";

export async function loadCore(): Promise<void> {
  await init({ module_or_path: wasmAddress });
}
