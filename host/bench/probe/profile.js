// Samples the gateway's thread, to find all the time that is spent in Kept's plugin or in what it calls.
import { Session } from "node:inspector/promises";

const INTERVAL_MICROSECONDS = 500;

/**
 * @param {string} plugin the plugin's directory
 * @returns {Promise<() => Promise<number>>} stops, and gives the milliseconds
 */
export async function startProfile(plugin) {
  const session = new Session();
  session.connect();
  await session.post("Profiler.enable");
  await session.post("Profiler.setSamplingInterval", { interval: INTERVAL_MICROSECONDS });
  await session.post("Profiler.start");
  return async () => {
    const { profile } = await session.post("Profiler.stop");
    const kepts = new Set();
    for (const { id, callFrame, children = [] } of profile.nodes) {
      if (callFrame.url.includes(plugin) || callFrame.url.includes("/kept/index")) kepts.add(id);
      if (kepts.has(id)) for (const child of children) kepts.add(child); // a node comes before its children
    }
    const { samples = [], timeDeltas = [] } = profile;
    return samples.reduce((sum, id, i) => sum + (kepts.has(id) ? timeDeltas[i] : 0), 0) / 1000;
  };
}
