import type { Page } from "playwright-core";

/** Times in milliseconds, as their median, their 95th percentile and their worst. */
export function summary(times: readonly number[]): string {
  const sorted = times.toSorted((left, right) => left - right);
  const at = (share: number) => sorted[Math.floor(share * (times.length - 1))]?.toFixed(1) ?? "";
  return `median ${at(0.5)} ms, 95% ${at(0.95)} ms, worst ${at(1)} ms`;
}

/** Measures the processor time of a page's main thread. */
export async function stopwatch(page: Page) {
  const devTools = await page.context().newCDPSession(page);
  await devTools.send("Performance.enable", { timeDomain: "threadTicks" });
  const busy = async () => {
    const { metrics } = await devTools.send("Performance.getMetrics");
    return 1000 * (metrics.find(({ name }) => name === "TaskDuration")?.value ?? NaN);
  };

  /** The milliseconds for an action and the frames that show its result. */
  const cost = async (action: () => Promise<unknown>) => {
    const before = await busy();
    await action();
    await devTools.send("Runtime.evaluate", {
      expression: "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))",
      awaitPromise: true,
    });
    return (await busy()) - before;
  };

  const spread = async (samples: number, action: (sample: number) => Promise<unknown>) => {
    const costs: number[] = [];
    for (let sample = 0; sample < samples; sample++) costs.push(await cost(() => action(sample)));
    return summary(costs);
  };
  return { devTools, cost, spread };
}
