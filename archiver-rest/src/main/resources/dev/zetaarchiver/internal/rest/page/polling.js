/**
 * Runs a step again and again, each time a pause after the last one ended, until it returns false
 * or the signal aborts. A hidden tab asks nothing of the engine.
 */
export async function poll(step, pauseMs, signal) {
  do {
    await new Promise((resolve) => setTimeout(resolve, pauseMs));
    if (document.hidden) {
      await new Promise((resolve) =>
        document.addEventListener("visibilitychange", resolve, { once: true }),
      );
    }
  } while (!signal?.aborted && (await step()) !== false);
}
