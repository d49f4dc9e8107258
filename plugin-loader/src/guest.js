// Runs guest.wasm. Calls are answered one at a time and in order, and a trap costs one call: the next
// gets a new instance.
import { readFile } from "node:fs/promises";
import { compileFields } from "./fields.js";
import { reason } from "./warn.js";
import { instantiate } from "./wasm.js";

/** @import { Answer, Envelope, Field, Memory, Payload } from "./types.js" */

/** How long a guest that cannot start, or traps at once, is left alone. */
const RETRY_MS = 3000;
/** The gateway's own work between two hooks leaves the guest cold, so hooks that can wait enter it together. */
const PUT_OFF_MS = 300;
const MAX_PUT_OFF = 64;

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
  /** How many calls have been made and not answered. */
  #unanswered = 0;
  /** @type {{envelope: Envelope, take: (answer: Answer) => void, fail: (error: unknown) => void}[]} */
  #putOff = [];
  /** @type {NodeJS.Timeout | undefined} */
  #timer;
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
    return this.#inTurn(async () => {});
  }

  /**
   * Copies a hook that needs no answer, and gives it to the guest with the next call or in a moment.
   * @param {string} hook
   * @param {Payload} payload
   * @param {(answer: Answer) => void} take
   * @param {(error: unknown) => void} fail
   * @returns {boolean} false if it cannot wait, and must be a call
   */
  putOff(hook, payload, take, fail) {
    const envelope = { hook, at: Date.now(), putOff: true };
    if (!this.#copiers || this.#unanswered > 0 || this.#putOff.length === MAX_PUT_OFF || this.#copiers[hook](payload, envelope)) return false;
    this.#putOff.push({ envelope, take, fail });
    this.#timer ??= setTimeout(() => this.idle(), PUT_OFF_MS).unref();
    return true;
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
      return this.#handle(envelope);
    });
  }

  /**
   * @param {Envelope} envelope
   * @returns {Answer}
   */
  #handle(envelope) {
    try {
      const answer = this.#ask("handle", envelope);
      this.#proven = true;
      return answer;
    } catch (error) {
      throw this.#discard(`the guest trapped in ${envelope.hook}: ${reason(error)}`);
    }
  }

  async #catchUp() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    for (const { envelope, take, fail } of this.#putOff.splice(0)) {
      try {
        if (!this.#copiers) await this.#prepare();
        take(this.#handle(envelope));
      } catch (error) {
        fail(error);
      }
    }
  }

  /**
   * Keeps the order of the hooks that were put off, and of the calls that come while an instance is loading.
   * @template T
   * @param {() => Promise<T>} work
   */
  #inTurn(work) {
    this.#unanswered++;
    const result = this.#last.then(() => this.#catchUp()).then(work);
    this.#last = result.catch(() => {}).then(() => this.#unanswered--);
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
