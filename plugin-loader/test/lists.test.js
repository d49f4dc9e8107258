import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as settle } from "node:timers/promises";
import { Lists } from "../src/lists.js";

test("a scheduler that cannot be read at the start is read again, until it can", async (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const hooks = [];
  const warnings = [];
  let reads = 0;
  const lists = new Lists(async (hook) => hooks.push(hook), (_, warning) => warnings.push(warning));
  const aMinuteLater = async () => {
    t.mock.timers.tick(60_000);
    await settle();
  };

  await lists.start({
    async scheduledJobs() {
      if (++reads < 3) throw new Error("locked");
      return [];
    },
  });
  assert.deepEqual(warnings, []);
  await aMinuteLater();
  assert.deepEqual(warnings, ["cannot read the gateway's list of jobs: locked"]);
  await aMinuteLater();
  assert.deepEqual(hooks, ["schedule_end"]);
  await aMinuteLater();
  assert.equal(reads, 3);
});
