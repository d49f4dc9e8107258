// Lets a test see Kept's worker threads: /workers counts the running ones, and /workers end ends them.
const SHARED = Symbol.for("kept.test.workers");

function watch() {
  const running = new Set();
  process.on("worker", (worker) => {
    if (worker.threadName !== "kept") return;
    running.add(worker);
    worker.once("exit", () => running.delete(worker));
  });
  return running;
}

export default {
  id: "workers",
  /** @param {any} api */
  register(api) {
    const running = (globalThis[SHARED] ??= watch());
    api.registerCommand({
      name: "workers",
      description: "Count or end Kept's worker threads",
      acceptsArgs: true,
      async handler({ args }) {
        const found = [...running];
        if (args === "end") await Promise.all(found.map((worker) => worker.terminate()));
        return { text: `workers: ${found.length}` };
      },
    });
  },
};
