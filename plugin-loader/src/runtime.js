// The one runtime of a process: one boot, one guest, one worker. It outlives reloads, and so do its turns.
import { randomUUID } from "node:crypto";
import path from "node:path";
import { answerPress, asCommand } from "./buttons.js";
import { carry, carryLater } from "./carrier.js";
import { Guest } from "./guest.js";
import { Lists } from "./lists.js";
import { Poll } from "./orders.js";
import { Outbox } from "./outbox.js";
import { Queue } from "./queue.js";
import { Reader } from "./reader.js";
import { captureRow } from "./skeleton.js";
import { randomOnce, readMemory } from "./state.js";
import { Thread } from "./thread.js";
import { createWarn, reason } from "./warn.js";
import { within } from "./within.js";

/** @import { ChatReply, CommandContext, Gateway, HookResult, Payload, PressContext, Read, Settings } from "./types.js" */

/** How long a gated tool waits for the guest to load. OpenClaw gives up on the hook after 15 seconds. */
const GATE_MS = 10_000;
const GATE_HOOKS = ["before_tool_call", "approval", "after_tool_call"];

export class Runtime {
  #boot = randomUUID();
  #booted = false;
  /** @type {Map<string, {gateway: string, secret: string}>} by ledgerRoot */
  #identities = new Map();
  #settings = /** @type {Settings} */ ({});
  /** @type {{gateway: Gateway, pings: AbortController} | undefined} */
  #service;
  #lastChange = Promise.resolve();

  #warn = createWarn();
  #thread = new Thread(this.#warn);
  #queue = new Queue(this.#thread, this.#warn);
  #guest = new Guest(() => ({
    file: path.join(this.#settings.root, "guest.wasm"),
    settings: { ...this.#settings, token: undefined, ...this.#identity() },
    recall: () => readMemory(this.#settings.ledgerRoot, this.#warn),
  }));
  #lists = new Lists(this.hook.bind(this), this.#warn);
  #reader = new Reader(this.hook.bind(this), this.#warn);
  #outbox = new Outbox(this.hook.bind(this), this.#warn);
  #poll = new Poll(this.#thread, this.#guest, this.#lists, this.#outbox, this.hook.bind(this), this.#warn);
  #parts = {
    guest: this.#guest,
    queue: this.#queue,
    thread: this.#thread,
    poll: this.#poll,
    outbox: this.#outbox,
    lists: this.#lists,
    read: (/** @type {Read} */ read) => this.#reader.ask(read),
    skip: this.#skip.bind(this),
    hook: this.hook.bind(this),
  };

  /**
   * Takes the settings of a newly loaded copy, unless a service is running with its own. Gates thus hold
   * in a process that never starts the service.
   * @param {Settings} settings
   */
  offer(settings) {
    if (this.#service) return;
    this.#settings = settings;
    this.#queue.capacity = settings.queueCapacity;
    this.#queue.faulty = settings.recorderFault;
    this.#guest.reconfigure();
    if (settings.mode === "record" && !this.#booted) {
      this.#booted = true;
      this.#queue.mark("gateway.started");
    }
  }

  /**
   * @param {Settings} settings
   * @param {Gateway} gateway
   */
  start(settings, gateway) {
    return this.#change(async () => {
      await this.#halt();
      this.offer(settings);
      const pings = new AbortController();
      this.#service = { gateway, pings };
      const records = settings.mode === "record";
      await Promise.all([
        this.#thread.start({ settings, gateway: this.#identity().gateway, boot: this.#boot }),
        (records || settings.gates.length > 0) && this.#guest.warm().catch((error) => this.#guestFailed(error)),
      ]);
      // Without these events, as with diagnostics turned off, the guest lets a message go once its session is idle.
      gateway.watchMessages((event) => this.hook("message_processed", { event, context: undefined }), pings.signal).catch(() => {});
      if (!records) return;
      this.#lists.start(gateway);
      this.#reader.start(gateway);
      this.#outbox.gateway = gateway;
      this.#poll.run(gateway, pings.signal);
    });
  }

  /** @param {Gateway | undefined} gateway the one that start was given; a copy that was replaced stops nothing */
  stop(gateway) {
    return this.#change(async () => {
      if (this.#service?.gateway === gateway) await this.#halt();
    });
  }

  /**
   * Answers a hook. It never rejects.
   * @param {string} hook
   * @param {Payload} payload
   * @returns {Promise<HookResult | undefined>}
   */
  async hook(hook, payload) {
    const { mode, gates, timeoutMs } = this.#settings;
    if (mode === "capture") {
      if (hook !== "approval") this.#queue.push([{ row: captureRow(hook, payload) }]);
      if (gates.length === 0 || !GATE_HOOKS.includes(hook)) return undefined;
    }
    if (hook === "message_sent" && this.#outbox.isOwn(payload.event)) return undefined;
    if (hook === "before_prompt_build") payload = { ...payload, host: { owner: (await within(timeoutMs, this.#fromOwner(payload.context))) ?? false } };
    const gated = gates.length > 0 && hook === "before_tool_call";
    if (!gated && carryLater(this.#parts, hook, payload, this.#lose)) return undefined;
    const ready = this.#guest.ready;
    const carried = carry(this.#parts, hook, payload, performance.now() + timeoutMs).catch((error) => {
      this.#lose(error);
      return gated ? unchecked(reason(error)) : undefined;
    });
    if (ready) return carried;
    const timely = await within(gated ? GATE_MS : timeoutMs, carried.then((result) => ({ result })));
    if (timely) return timely.result;
    return gated ? unchecked("the guest is still loading") : undefined;
  }

  /**
   * Says whether a budget refuses a routine's turn. No turn waits for that, and any fault lets it run.
   * @param {Payload} payload
   */
  refusal(payload) {
    return this.#poll.held.length > 0 && this.#guest.ready ? this.hook("before_agent_reply", payload) : undefined;
  }

  /**
   * Answers /kept.
   * @param {CommandContext} context
   * @returns {Promise<ChatReply>}
   */
  async command(context) {
    if (!context.isAuthorizedSender) return { text: "Kept: Nothing was changed: you are not allowed to use Kept here." };
    if (this.#settings.mode === "capture") return { text: 'Kept is in capture mode. Set its mode to "record" to use /kept.' };
    try {
      const { command } = await this.#guest.call("command", { event: { owner: context.senderIsOwner ?? (await this.#fromOwner(context)) }, context });
      const reply = await this.#thread.ask("chat", { ...command, press: context.press });
      return reply ?? { text: "Kept did not answer. Try again in a minute. If that fails too, ask your agent to run Kept's doctor command." };
    } catch (error) {
      this.#guestFailed(error);
      return { text: "Kept's plugin is not working. The gateway's log says why." };
    }
  }

  /**
   * Answers a press of a button. It never rejects, or the channel would hand the press in again.
   * @param {PressContext} press
   */
  async press(press) {
    try {
      await answerPress(press, await this.command(asCommand(press)), this.#service?.gateway);
    } catch (error) {
      this.#warn("press", `the result of a button was not shown on ${press.channel}: ${reason(error)}`);
    }
    return { handled: true };
  }

  /** @param {any} sender the context of a hook or a command */
  async #fromOwner(sender) {
    try {
      return Boolean((sender?.senderId || sender?.gatewayClientScopes) && (await this.#service?.gateway.isOwner(sender)));
    } catch (error) {
      this.#warn("owner", `cannot tell whether a sender is the owner: ${reason(error)}`);
      return false;
    }
  }

  /** @param {() => Promise<void>} change a start or a stop, which must not overlap another */
  #change(change) {
    this.#lastChange = this.#lastChange.then(change).catch((error) => this.#warn("service", `the recorder failed: ${reason(error)}`));
    return this.#lastChange;
  }

  async #halt() {
    if (!this.#service) return;
    this.#service.pings.abort();
    this.#lists.stop();
    await this.#reader.stop();
    await this.#outbox.drain();
    await this.#guest.idle();
    if (this.#settings.mode === "record") this.#queue.mark("gateway.stopped");
    await this.#thread.stop();
    this.#service = undefined;
  }

  /** @param {unknown} error its own cause, so that one fault of the guest does not silence another */
  #guestFailed(error) {
    this.#warn(reason(error), reason(error));
  }

  /** @param {unknown} error why the guest lost a hook */
  #lose = (error) => {
    this.#guestFailed(error);
    if (this.#settings.mode === "record") this.#queue.lose("guest_fault");
  };

  /** The gateway's id, which entries hold, and the secret that goes into the ids of its turns, which they do not. */
  #identity() {
    const { mode, ledgerRoot } = this.#settings;
    if (mode === "capture") return { gateway: "", secret: "" };
    const identity = this.#identities.get(ledgerRoot) ?? {
      gateway: randomOnce(ledgerRoot, "gateway.id", 16, this.#warn),
      secret: randomOnce(ledgerRoot, "digest.key", 32, this.#warn),
    };
    this.#identities.set(ledgerRoot, identity);
    return identity;
  }

  /**
   * @param {string} hook
   * @param {string} missing
   */
  #skip(hook, missing) {
    this.#poll.skipped++;
    this.#warn(`skipped ${hook}`, `skipped a ${hook} hook that had no ${missing}`);
    if (this.#settings.debug) this.#queue.push([{ row: { event: "skipped", hook, missing } }]);
  }
}

/** @param {string} why */
function unchecked(why) {
  return { block: true, blockReason: `Kept has gates set and cannot check this call: ${why}` };
}
