import { computed, type ReadonlySignal } from "@preact/signals";

/** Long enough for every component to have moved on to the new value. */
const GRACE_MILLISECONDS = 500;

/**
 * Like `computed`, for a value that lives in WebAssembly memory: each is freed soon after it is
 * replaced, since the garbage collector does not feel that memory filling.
 */
export function owned<T extends { free: () => void } | undefined>(
  create: () => T,
): ReadonlySignal<T> {
  let latest: T | undefined;
  return computed(() => {
    const replaced = latest;
    latest = create();
    if (replaced) setTimeout(() => replaced.free(), GRACE_MILLISECONDS);
    return latest;
  });
}

/** Like `computed`, for plain data: a new value that equals the last wakes nobody. */
export function steady<T>(create: () => T): ReadonlySignal<T> {
  let latest: { json: string; value: T } | undefined;
  return computed(() => {
    const value = create();
    const json = JSON.stringify(value);
    if (!latest || latest.json !== json) latest = { json, value };
    return latest.value;
  });
}
