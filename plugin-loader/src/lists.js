// Reads the gateway's own lists of jobs and hands them to the guest, since hooks can be lost. Nothing is read unless
// the daemon or the guest asks.
import { isOwnersChat } from "./owner.js";
import { reason } from "./warn.js";

/** @import { Gateway, Look, Payload, Task, Warn, Watch } from "./types.js" */

const TASKS_MS = 2000;
const SCHEDULER_MS = 60_000;
/** The pause before a look that the guest wants later. */
const LATER_MS = 1000;
/** The pause after a read of the scheduler that failed. It doubles, up to SCHEDULER_MS. */
const RETRY_MS = 5000;

export class Lists {
  /** @type {Gateway | undefined} */
  #gateway;
  /** @type {Task[]} */
  #tasks = [];
  /** @type {NodeJS.Timeout | undefined} */
  #timer;
  /** @type {NodeJS.Timeout | undefined} */
  #retry;
  #failures = 0;
  #listedAt = -Infinity;
  #hook;
  #warn;

  /**
   * @param {(hook: string, payload: Payload) => Promise<unknown>} hook
   * @param {Warn} warn
   */
  constructor(hook, warn) {
    this.#hook = hook;
    this.#warn = warn;
  }

  /** The ids of the tasks that are being watched. */
  get watching() {
    return this.#tasks.map(({ id }) => id);
  }

  /** @param {Gateway} gateway */
  start(gateway) {
    this.#gateway = gateway;
    return this.readScheduler();
  }

  stop() {
    this.follow({});
    clearTimeout(this.#retry);
    this.#gateway = undefined;
  }

  /** @param {Watch} watch what the daemon last asked for */
  follow({ scheduler, tasks = [] }) {
    this.#tasks = tasks;
    if (tasks.length === 0) {
      clearInterval(this.#timer);
      this.#timer = undefined;
    } else {
      this.#timer ??= setInterval(() => this.#readTasks().catch((error) => this.#failed(error)), TASKS_MS).unref();
    }
    if (scheduler && performance.now() - this.#listedAt > SCHEDULER_MS) this.readScheduler();
  }

  /** @param {Look} look */
  look({ job, later }) {
    if (later) setTimeout(() => this.readScheduler(job), LATER_MS).unref();
    else this.readScheduler(job);
  }

  /**
   * Never rejects.
   * @param {string} [only] the id of one job
   */
  async readScheduler(only) {
    try {
      const gateway = this.#gateway;
      const listedAt = Date.now();
      if (!only) this.#listedAt = performance.now();
      const jobs = await gateway?.scheduledJobs();
      if (!gateway || !jobs) return;
      const wanted = jobs.filter(({ id }) => !only || id === only);
      const forOwner = await Promise.all(wanted.map((job) => isOwnersChat(gateway, job.delivery)));
      // No other hook may come between these, so none is awaited before the last is on its way.
      const hooks = wanted.map((job, i) => {
        return this.#hook("schedule", { event: { job, listedAt, whole: !only }, context: undefined, host: { owner: forOwner[i] } });
      });
      if (!only) hooks.push(this.#hook("schedule_end", { event: { listedAt }, context: undefined }));
      await Promise.all(hooks);
      this.#failures = 0;
    } catch (error) {
      this.#readAgain(error);
    }
  }

  /**
   * Nobody would ask again for a list that Kept has never seen. One failure is no news: OpenClaw's database is often
   * locked for a moment after a start.
   * @param {unknown} error
   */
  #readAgain(error) {
    if (this.#failures > 0) this.#failed(error);
    clearTimeout(this.#retry);
    this.#retry = setTimeout(() => this.readScheduler(), Math.min(RETRY_MS * 2 ** this.#failures, SCHEDULER_MS)).unref();
    this.#failures++;
  }

  async #readTasks() {
    for (const [session, watched = []] of Object.entries(Object.groupBy(this.#tasks, (task) => task.session))) {
      const listed = (await this.#gateway?.tasks(session)) ?? [];
      for (const task of watched) {
        const runs = listed.filter(({ id, runId, childSessionKey }) => [id, runId, childSessionKey].includes(task.ref));
        const [latest] = runs.sort((a, b) => b.createdAt - a.createdAt);
        if (latest?.endedAt) await this.#hook("task", { event: { ...task, task: latest }, context: undefined });
      }
    }
  }

  /** @param {unknown} error */
  #failed(error) {
    this.#warn("lists", `cannot read the gateway's list of jobs: ${reason(error)}`);
  }
}
