// The Node half of ledgerd/internal/gateway/mac's test: texts on standard input, their digests on standard output.
import { json } from "node:stream/consumers";
import { excerpts } from "../src/excerpt.js";
import { digest } from "../src/worker/digest.js";

const excerptOf = ({ text, isJSON }) =>
  isJSON ? excerpts("tool.requested", { params: JSON.parse(text) }).arguments : excerpts("tool.completed", { result: text }).result;

const cases = await json(process.stdin);
console.log(JSON.stringify(cases.map((sample) => digest(process.argv[2], excerptOf(sample)))));
