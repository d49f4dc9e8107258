// Runs guest.wasm. Calls are answered one at a time and in order, and a trap costs one call: the next
// gets a new instance.
import { readFile } from "node:fs/promises";
import { compileFields } from "./fields.js";
import { reason } from "./warn.js";
import { instantiate } from "./wasm.js";

/** @import { Answer, Field, Memory, Payload } from "./types.js" */

/** How long a guest that cannot start, or traps at once, is left alone. */
const RETRY_MS = 3000;

export class Guest {
  /** @type {Awaited<ReturnType<typeof instantiate>> | undefined} */
  #instance;
  /** @type {Record<string, ReturnType<typeof compileFields>> | undefined} unset until the instance is configured */
  #copiers;
  #proven = false;
  /** @type {{error: Error, until: number} | undefined} */
  #broken;
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();
  #source;

  /** @param {() => {file: string, settings: object, recall: () => Memory}} source asked whenever the guest is set up */
  constructor(source) {
    this.#source = source;
  }

  /** Whether a call would be answered without waiting for an instance. */
  get ready() {
    return this.#copiers !== undefined;
  }

  /** Has the settings read again before the next call. Running turns are kept. */
  reconfigure() {
    this.#copiers = this.#broken = undefined;
  }

  /** Makes the guest ready now, so that no hook waits for it. */
  warm() {
    return this.#inTurn(() => this.#prepare());
  }

  /** Resolves once every call made so far is answered. */
  idle() {
    return this.#last;
  }

  /**
   * @param {string} hook
   * @param {Payload} payload
   * @param {object} [more] further members of the envelope
   * @returns {Promise<Answer>}
   */
  call(hook, payload, more) {
    const envelope = { hook, at: Date.now(), ...more };
    return this.#inTurn(async () => {
      const copiers = this.#copiers ?? (await this.#prepare());
      copiers[hook](payload, envelope);
      try {
        const answer = this.#ask("handle", envelope);
        this.#proven = true;
        return answer;
      } catch (error) {
        throw this.#discard(`the guest trapped in ${hook}: ${reason(error)}`);
      }
    });
  }

  /**
   * Keeps the order of the calls that come while an instance is loading.
   * @template T
   * @param {() => Promise<T>} work
   */
  #inTurn(work) {
    const result = this.#last.then(work);
    this.#last = result.catch(() => {});
    return result;
  }

  async #prepare() {
    if (this.#copiers) return this.#copiers;
    if (this.#broken && performance.now() < this.#broken.until) throw this.#broken.error;
    const { file, settings, recall } = this.#source();
    try {
      const memory = this.#instance ? undefined : recall();
      this.#instance ??= await instantiate(await readFile(file));
      /** @type {Record<string, Field[]>} */
      const manifest = this.#ask("configure", { ...settings, memory });
      this.#copiers = Object.fromEntries(Object.entries(manifest).map(([hook, fields]) => [hook, compileFields(fields)]));
      return this.#copiers;
    } catch (error) {
      this.#proven = false;
      throw this.#discard(`the guest ${file} cannot start: ${reason(error)}`);
    }
  }

  /**
   * @param {string} name
   * @param {object} input
   */
  #ask(name, input) {
    return this.#instance && JSON.parse(this.#instance(name, JSON.stringify(input)));
  }

  /** @param {string} message */
  #discard(message) {
    const error = new Error(message);
    if (!this.#proven) this.#broken = { error, until: performance.now() + RETRY_MS };
    this.#instance = this.#copiers = undefined;
    this.#proven = false;
    return error;
  }
}
