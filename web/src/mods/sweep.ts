import { useEffect, useState } from "preact/hooks";
import type { Store } from "./stores/store";

/** How long the work may keep the page from answering. */
const SLICE_MILLISECONDS = 25;
const FILES_FETCHED_AT_ONCE = 400;

/** Work to do on many files, such as a search. */
export interface Sweep<Result> {
  paths: readonly string[];
  /** Other files that the visits will read. */
  needs?: readonly string[];
  visit: (path: string) => Result[];
  /** It stops once it has found this many. */
  limit: number;
}

export interface Progress<Result> {
  results: Result[];
  /** The share of the files that is done, from 0 to 1. */
  done: number;
}

/** Does a sweep a little at a time, and starts again when given another. */
export function useSweep<Result>(store: Store, sweep: Sweep<Result>): Progress<Result> {
  const [state, setState] = useState<{ of: Sweep<Result>; progress: Progress<Result> }>();
  useEffect(() => {
    const stop = new AbortController();
    void run(store, sweep, stop.signal, (progress) => setState({ of: sweep, progress }));
    return () => stop.abort();
  }, [store, sweep]);
  return state?.of === sweep ? state.progress : { results: [], done: 0 };
}

async function run<Result>(
  store: Store,
  { paths, needs = [], visit, limit }: Sweep<Result>,
  stop: AbortSignal,
  report: (progress: Progress<Result>) => void,
): Promise<void> {
  await store.prefetch(needs);
  const results: Result[] = [];
  let deadline = performance.now() + SLICE_MILLISECONDS;
  for (const [index, path] of paths.entries()) {
    if (index % FILES_FETCHED_AT_ONCE === 0)
      await store.prefetch(paths.slice(index, index + FILES_FETCHED_AT_ONCE));
    if (performance.now() > deadline) {
      report({ results: [...results], done: index / paths.length });
      await new Promise((resume) => setTimeout(resume));
      deadline = performance.now() + SLICE_MILLISECONDS;
    }
    if (stop.aborted) return;
    for (const result of visit(path)) results.push(result);
    if (results.length >= limit) break;
  }
  report({ results: results.slice(0, limit), done: 1 });
}
