// The Node half of host's TestHostsAgree: steps on standard input, the guest's answers on standard output.
import { json } from "node:stream/consumers";
import { Guest } from "../src/guest.js";

let current;
let guest;
const source = () => ({ file: process.argv[2], settings: current, recall: () => current.memory });

const answers = [];
for (const { settings, fresh, hook, at, event, context, host, asked, ledger } of await json(process.stdin)) {
  if (settings) {
    current = settings;
    if (fresh) guest = new Guest(source);
    guest.reconfigure();
    await guest.warm();
  }
  answers.push(settings ? {} : await guest.call(hook, { event, context, host }, { at, asked, context: ledger }));
}
console.log(JSON.stringify(answers));
