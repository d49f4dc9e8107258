// Faults go to stderr, and each cause at most once a minute, so that a lasting one floods nothing.

const QUIET_MS = 60_000;

/** @param {string} warning */
export function print(warning) {
  process.stderr.write(`[kept] ${warning}\n`);
}

/** @returns {import("./types.js").Warn} */
export function createWarn() {
  /** @type {Map<string, number>} */
  const last = new Map();
  return (cause, warning) => {
    const now = performance.now();
    if (now - (last.get(cause) ?? -Infinity) < QUIET_MS) return;
    last.set(cause, now);
    print(warning);
  };
}

/** @param {unknown} error */
export function reason(error) {
  return error instanceof Error ? error.message : String(error);
}
