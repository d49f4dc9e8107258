// The recorder's worker thread: it hashes, logs, spools and sends, so that the gateway's thread does not.
import { parentPort, workerData } from "node:worker_threads";
import { currentGatewayId } from "../state.js";
import { reason } from "../warn.js";
import { Log } from "./log.js";
import { Recorder } from "./recorder.js";

/** @import { MessagePort } from "node:worker_threads" */
/** @import { Item, Question, ToWorker, Warn, WorkerData } from "../types.js" */

const ERASABLE = ["promise", "morePromises", "claims", "doneClaims", "answer", "endings", "audience", "jobs", "label", "request", "excerpt"];

const port = /** @type {MessagePort} */ (parentPort);
const data = /** @type {WorkerData} */ (workerData);
data.gateway = currentGatewayId(data.settings.ledgerRoot, data.gateway);
const { settings, gateway, boot, taken } = data;

/** @type {Warn} */
const warn = (cause, warning) => port.postMessage({ cause, warning });

const { mode, version, openclaw, conversationAccess, queueCapacity } = settings;
new Log(settings.logRoot, "boot.jsonl", warn).write({
  event: "boot", mode, version, openclaw, node: process.version, gateway, boot, conversationAccess, queueCapacity,
});
const debug = settings.debug || mode === "capture" ? new Log(settings.logRoot, "debug.jsonl", warn) : undefined;
const recorder = mode === "record" ? new Recorder(data, warn) : undefined;

port.on("message", async (/** @type {ToWorker} */ message) => {
  if ("question" in message) {
    const reply = await answer(message.question, message.body).catch((error) => warn("worker", `the recorder failed: ${reason(error)}`));
    port.postMessage({ id: message.id, reply });
    return;
  }
  try {
    message.items.forEach(take);
    if (message.remember) recorder?.memory.merge(message.remember);
  } finally {
    // Counted even if it kills this worker, or it would kill every later one too.
    Atomics.add(taken, 0, 1);
  }
});

/** @param {Item} item */
function take(item) {
  if (item.row) debug?.write(item.row);
  if (!item.event || !recorder) return;
  recorder.record(item.event, item);
  // Erasing a commitment cannot reach a log, so its texts and its address stay out.
  debug?.write({ event: "recorded", recorded: Object.fromEntries(Object.entries(item.event).filter(([key]) => !ERASABLE.includes(key))) });
}

/**
 * @param {Question} question
 * @param {unknown} body
 */
async function answer(question, body) {
  return question === "ready" ? true : recorder?.[question](/** @type {any} */ (body));
}
