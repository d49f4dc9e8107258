// Lends Chromium to the Go tests. Each line in is a call of a method of Playwright's Page; each line out answers it.
import { createRequire } from "node:module";
import { createInterface } from "node:readline";

const [tools, executablePath, patienceMs] = process.argv.slice(2);
const { chromium } = createRequire(`${tools}/`)("playwright-core");
const browser = await chromium.launch({ executablePath });

/** Each profile has cookies and storage of its own, and one tab. */
const profiles = new Map();

/** @param {object} options those of a browser context */
async function newProfile(options) {
  const page = await (await browser.newContext(options)).newPage();
  page.setDefaultTimeout(Number(patienceMs));
  const seen = { requests: [], faults: [] };
  page.on("request", (request) => seen.requests.push(request.url()));
  page.on("pageerror", (error) => seen.faults.push(error.message));
  page.on("console", (message) => /Content Security Policy/.test(message.text()) && seen.faults.push(message.text()));
  return Object.assign(page, {
    seen: () => seen,
    framed: () => page.frameLocator("iframe").locator("body").innerText(),
    tapAt: (x, y) => page.touchscreen.tap(x, y),
    key: (key) => page.keyboard.press(key),
    keys: (text) => page.keyboard.type(text),
    download: async (selector) => (await Promise.all([page.waitForEvent("download"), page.click(selector)]))[0].path(),
  });
}

for await (const line of createInterface({ input: process.stdin })) {
  const { profile, method, args } = JSON.parse(line);
  try {
    if (method === "new") profiles.set(profile, await newProfile(args[0]));
    const value = method === "new" ? null : await profiles.get(profile)[method](...args);
    const isData = typeof value !== "object" || ["evaluate", "seen"].includes(method);
    console.log(JSON.stringify({ value: isData ? value : null }));
  } catch (error) {
    console.log(JSON.stringify({ error: error.message }));
  }
}
await browser.close();
