// Starts the packaged daemon. `ledgerd start` itself detaches it, keeps it single and replaces an older one.
import { execFile } from "node:child_process";
import path from "node:path";

/** @import { Settings, Warn } from "../types.js" */

/** A daemon that has left its address behind and refuses connections for this long has crashed. */
const CRASHED_MS = 30_000;

export class Launcher {
  /** Whether a start is under way, so that the daemon's absence is no fault yet. */
  busy = false;

  /** @type {number | undefined} */
  #refusedSince;
  #settings;
  #warn;

  /**
   * @param {Settings} settings
   * @param {Warn} warn
   */
  constructor(settings, warn) {
    this.#settings = settings;
    this.#warn = warn;
  }

  launch() {
    const { root, ledgerRoot } = this.#settings;
    this.busy = true;
    this.#refusedSince = undefined;
    execFile(path.join(root, "bin", "ledgerd"), ["start", "--data", ledgerRoot], { cwd: "/" }, (error, _, stderr) => {
      this.busy = false;
      if (error) this.#warn("launch", `cannot start the daemon: ${stderr.trim() || error.message}`);
    });
  }

  reached() {
    this.#refusedSince = undefined;
  }

  /** A daemon that was stopped on purpose has removed its address, so nothing is ever refused by it. */
  refused() {
    this.#refusedSince ??= performance.now();
    if (!this.busy && performance.now() - this.#refusedSince >= CRASHED_MS) this.launch();
  }
}
