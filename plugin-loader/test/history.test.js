import assert from "node:assert/strict";
import { test } from "node:test";
import { withoutTags } from "../src/history.js";

const message = (role, text) => Object.freeze({ role, content: Object.freeze([Object.freeze({ type: "text", text })]) });

test("the tags at the end of an answer are not stored", () => {
  for (const [text, want] of [
    ["It is 42. [[kept: done]]\n", "It is 42."],
    ["Half way.\n**[[Kept: later until 5pm]]** [kept: DONE 0123abcd] [[kept waiting", "Half way."],
    ["[[kept: nothing]]", "NO_REPLY"],
  ]) {
    assert.deepEqual(withoutTags({ message: message("assistant", text) }), { message: message("assistant", want) });
  }
});

test("any other message is left alone", () => {
  for (const other of [
    message("user", "End with [[kept: done]]"), message("assistant", "A tag such as [[kept: done]] ends a wake-up.\n"),
    message("assistant", "See [kept]"), { role: "assistant", content: "text" }, { role: "assistant" }, undefined,
  ]) {
    assert.equal(withoutTags({ message: other }), undefined);
  }
});
