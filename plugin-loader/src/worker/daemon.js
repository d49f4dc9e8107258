// HTTP to the daemon. After any failure its address and token are looked up again.
import http from "node:http";
import https from "node:https";
import { json } from "node:stream/consumers";
import { readText } from "../state.js";
import { reason } from "../warn.js";
import { Launcher } from "./launcher.js";

/** @import { Settings, Warn } from "../types.js" */

const REQUEST_MS = 10_000;

export class Daemon {
  /** @type {{url: string, token: string} | undefined} */
  #address;
  /** @type {Set<{since: number}>} requests in flight that should be answered at once */
  #unanswered = new Set();
  #timedOut = false;
  #settings;
  #warn;
  #launcher;

  /**
   * @param {Settings} settings
   * @param {Warn} warn
   */
  constructor(settings, warn) {
    this.#settings = settings;
    this.#warn = warn;
    this.#launcher = settings.baseUrl ? undefined : new Launcher(settings, warn);
    this.#launcher?.launch();
  }

  /** Another object after each failure, since another daemon may then be answering. */
  get address() {
    return this.#address;
  }

  /** Whether the daemon is known to take requests and not answer them in time. */
  get hangs() {
    const [oldest] = this.#unanswered;
    return this.#timedOut || (oldest !== undefined && performance.now() - oldest.since > this.#settings.timeoutMs);
  }

  /**
   * Never rejects. There is a body only if the daemon answered with success.
   * @param {string} route
   * @param {string} body
   * @param {{holdMs?: number, signal?: AbortSignal, operator?: boolean}} [options] holdMs is for a long poll
   * @returns {Promise<{status?: number, body?: object}>}
   */
  async post(route, body, { holdMs, signal, operator } = {}) {
    const request = { since: performance.now() };
    if (!holdMs) this.#unanswered.add(request);
    try {
      const { url, token } = (this.#address ??= this.#lookUp());
      const response = await send(url + route, (operator && this.#operatorToken()) || token, body, holdMs ?? REQUEST_MS, signal);
      const status = response.statusCode ?? 0;
      this.#timedOut = false;
      this.#launcher?.reached();
      if (status >= 200 && status < 300) return { status, body: Object(await json(response)) };
      response.resume();
      this.#fail(`the daemon at ${url} answered HTTP ${status}`);
      return { status };
    } catch (error) {
      if (signal?.aborted) return {};
      const { code } = /** @type {NodeJS.ErrnoException} */ (error);
      this.#timedOut = code === "ETIMEDOUT";
      if (code === "ECONNREFUSED") this.#launcher?.refused();
      this.#fail(`the daemon cannot be reached (${reason(error)})`);
      return {};
    } finally {
      this.#unanswered.delete(request);
    }
  }

  /** @param {string} what */
  #fail(what) {
    this.#address = undefined;
    if (!this.#launcher?.busy) this.#warn("daemon", `${what}. Events wait in the spool; \`ledgerd doctor\` says what is wrong.`);
  }

  #lookUp() {
    const { baseUrl, token, ledgerRoot } = this.#settings;
    const url = baseUrl?.trim() || JSON.parse(readText(ledgerRoot, "ledgerd.json")).url;
    return { url: url.replace(/\/+$/, ""), token: token?.trim() || readText(ledgerRoot, "agent.token") };
  }

  #operatorToken() {
    try {
      return this.#settings.baseUrl ? undefined : readText(this.#settings.ledgerRoot, "operator.token");
    } catch {
      return undefined; // The daemon tells the sender what it needs.
    }
  }
}

// Agents of its own, so that no proxy that the gateway's environment names is given the token.
const AGENTS = { http: new http.Agent({ keepAlive: true, timeout: 5000 }), https: new https.Agent({ keepAlive: true, timeout: 5000 }) };

/**
 * @param {string} url
 * @param {string} token
 * @param {string} body
 * @param {number} timeout
 * @param {AbortSignal} [signal]
 * @returns {Promise<http.IncomingMessage>}
 */
function send(url, token, body, timeout, signal) {
  const [client, agent] = url.startsWith("https:") ? [https, AGENTS.https] : [http, AGENTS.http];
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  return new Promise((resolve, reject) => {
    const request = client.request(url, { method: "POST", headers, agent, timeout, signal }, resolve);
    request.on("timeout", () => request.destroy(Object.assign(new Error(`no answer in ${timeout / 1000} s`), { code: "ETIMEDOUT" })));
    request.on("error", reject).end(body);
  });
}
