// Sends the spool to the daemon in order, one batch at a time, until it is taken.
import { GATEWAY_ID, renew } from "../state.js";

/** @import { Announcement, LedgerEvent, Warn, WorkerData } from "../types.js" */
/** @import { Daemon } from "./daemon.js" */
/** @import { Spool } from "./spool.js" */

/** guest/wire.Protocol. */
export const PROTOCOL = 3;

/** Events wait this long for company, since each batch costs the daemon one sync. */
const LINGER_MS = 25;
const RETRY_MS = 500;
const MAX_ANNOUNCEMENTS = 4;

export class Sender {
  /** @type {(() => void) | undefined} */
  onDrained;

  /** @type {Announcement[]} */
  #announcements = [];
  /** @type {((sent: boolean) => void)[]} */
  #waiting = [];
  #sending = false;
  /** @type {object | undefined} the address at which the daemon said that it has this protocol */
  #agreedAt;
  /** @type {NodeJS.Timeout | undefined} */
  #timer;
  #data;
  #spool;
  #daemon;
  #warn;

  /**
   * @param {WorkerData} data
   * @param {Spool} spool
   * @param {Daemon} daemon
   * @param {Warn} warn
   */
  constructor(data, spool, daemon, warn) {
    this.#data = data;
    this.#spool = spool;
    this.#daemon = daemon;
    this.#warn = warn;
  }

  /** @param {LedgerEvent} event one that was just spooled */
  notice({ kind, turn, call }) {
    // Sent after its call's end, an announcement would never be withdrawn.
    if (kind === "tool.completed") this.#announcements = this.#announcements.filter((a) => a.turn !== turn || a.call !== call);
    this.#later(LINGER_MS);
  }

  /** @param {Announcement} announcement */
  announce(announcement) {
    this.#announcements.push(announcement);
    return this.flush();
  }

  /** @returns {Promise<boolean>} whether the daemon has everything up to now */
  flush() {
    return new Promise((resolve) => {
      this.#waiting.push(resolve);
      this.#send();
    });
  }

  /** @param {number} ms */
  #later(ms) {
    if (this.#timer) return;
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      this.#send();
    }, ms);
  }

  async #send() {
    if (this.#sending) return;
    this.#sending = true;
    let sent;
    do {
      // Those who ask during a round wait for the next, which covers their events.
      const waiting = this.#waiting.splice(0);
      sent = await this.#round();
      if (!sent) waiting.push(...this.#waiting.splice(0));
      for (const resolve of waiting) resolve(sent);
    } while (this.#waiting.length > 0);
    this.#sending = false;

    if (sent) {
      this.onDrained?.();
    } else {
      this.#announcements = [];
      this.#spool.sync();
    }
    if (this.#spool.length > 0) this.#later(sent ? LINGER_MS : RETRY_MS);
  }

  /** Greets the daemon before it is sent any event, since one with another protocol might take an event and misread it. */
  async #agree() {
    if (this.#agreedAt && this.#agreedAt === this.#daemon.address) return true;
    const { gateway, boot } = this.#data;
    const { body } = await this.#daemon.post("/v1/plugin/batch", JSON.stringify({ gateway, boot, protocol: PROTOCOL, events: [] }));
    if (!body || !("through" in body)) return false;
    if (!("protocol" in body) || body.protocol !== PROTOCOL) {
      this.#warn("protocol", "the daemon speaks another protocol than this plugin. Events wait in the spool until the older one is upgraded.");
      return false;
    }
    if ("cloned" in body) this.#takeOwnId();
    this.#agreedAt = this.#daemon.address;
    return true;
  }

  /** Another machine is running with this gateway's id, so one of the two is a copy of the other. */
  #takeOwnId() {
    this.#data.gateway = renew(this.#data.settings.ledgerRoot, GATEWAY_ID, 16, this.#warn);
    this.#warn("cloned", `another running gateway has the same ${GATEWAY_ID}, so this one has made a new one`);
  }

  /** Sends what is here now. Announcements go with the last of its events, or after them. */
  async #round() {
    let events = this.#spool.length;
    let unannounced = this.#announcements.length;
    let most = Infinity;
    while (events > 0 || unannounced > 0) {
      if (!(await this.#agree())) return false;
      const batch = this.#spool.batch(most);
      const boot = batch[0]?.boot ?? this.#data.boot;
      const last = batch.length >= events && boot === this.#data.boot;
      const announcements = last ? this.#announcements.splice(0, MAX_ANNOUNCEMENTS) : [];
      if (last) unannounced = announcements.length > 0 ? unannounced - announcements.length : 0;
      if (batch.length === 0 && announcements.length === 0) break;

      const head = JSON.stringify({ gateway: this.#data.gateway, boot, protocol: PROTOCOL, sentAt: Date.now(), announcements });
      const body = `${head.slice(0, -1)},"events":[${batch.map(({ json }) => json).join(",")}]}`;
      const { status, body: ack } = await this.#daemon.post("/v1/plugin/batch", body);
      if (ack && "through" in ack) {
        this.#spool.remove(batch.length);
        events -= batch.length;
        most *= 2;
      } else if (status !== 400 && status !== 413) {
        return false;
      } else if (announcements.length === 0 && batch.length > 1) {
        most = Math.ceil(batch.length / 2); // until the event that is refused stands alone
      } else if (announcements.length === 0) {
        // Whatever refuses even a lone gap is not judging the events, so they are kept.
        if (batch[0].json.includes('"cause":"refused"')) return false;
        this.#warn("refused", `the daemon refused an event with HTTP ${status}; it is counted as a gap`);
        this.#spool.refuse();
      }
    }
    return true;
  }
}
