// Assembles dist/plugin, which OpenClaw loads as it is. It expects bin/guest.wasm to be built.
import fs from "node:fs";
import path from "node:path";
import { build } from "esbuild";

const here = (...parts) => path.join(import.meta.dirname, ...parts);
const out = path.resolve(process.argv[2] ?? here("../dist/plugin"));

// Each file is put in place by a rename, because a gateway or a daemon may be running from the old one.
function place(name, write) {
  const file = path.join(out, name);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  write(`${file}.${process.pid}`);
  fs.renameSync(`${file}.${process.pid}`, file);
}
const copy = (from, name) => place(name, (to) => fs.copyFileSync(here(from), to));
const write = (name, text) => place(name, (to) => fs.writeFileSync(to, text));

const { outputFiles } = await build({
  absWorkingDir: here(),
  entryPoints: { index: "src/index.js", worker: "src/worker/main.js" },
  outdir: out,
  write: false,
  bundle: true,
  format: "esm",
  platform: "node",
  target: "node22",
  external: ["openclaw/*"],
});
for (const { path: file, text } of outputFiles) write(path.basename(file), text);

copy("../bin/guest.wasm", "guest.wasm");
copy("../README.md", "README.md");
for (const program of ["bin/ledgerd", "bin/kept-hook"]) {
  if (fs.existsSync(here("..", program))) copy(`../${program}`, program);
}
for (const skill of fs.readdirSync(here("../skills"), { withFileTypes: true })) {
  if (skill.isDirectory()) copy(`../skills/${skill.name}/SKILL.md`, `skills/${skill.name}/SKILL.md`);
}

const read = (name) => JSON.parse(fs.readFileSync(here(name), "utf8"));
const writeJSON = (name, value) => write(name, `${JSON.stringify(value, null, 2)}\n`);
const { version, description, openclaw } = read("package.json");
writeJSON("openclaw.plugin.json", { ...read("openclaw.plugin.json"), version });
writeJSON("package.json", { name: "kept", version, description, type: "module", openclaw });
