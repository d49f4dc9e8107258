// Covers all JavaScript in the repository. Patterns are relative to its root, where `npm run lint` runs.
import js from "@eslint/js";
import globals from "globals";

const BROWSER = "ledgerd/internal/serve/web/static/**";

export default [
  { ignores: [".tools/", "bin/", "dist/", "**/node_modules/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-shadow": "error", "no-var": "error", "prefer-const": "error" } },
  { ignores: [BROWSER], languageOptions: { globals: globals.node } },
  { files: [`${BROWSER}/*.js`], languageOptions: { globals: globals.browser } },
];
