import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default [
  { ignores: ["**/node_modules/", ".cache/", "bin/", "**/dist/"] },
  js.configs.recommended,
  ...typescript.configs.strict.map((config) => ({ ...config, files: ["pkg/typescript/**/*.ts", "**/*.mts"] })),
  {
    linterOptions: { reportUnusedDisableDirectives: "error" },
    rules: {
      "eqeqeq": ["error", "always", { null: "ignore" }],
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-new-func": "error",
      "no-throw-literal": "error",
      "no-var": "error",
      "prefer-const": ["error", { destructuring: "all" }],
    },
  },
  // What the product ships runs in a browser.
  { ignores: ["scripts/**"], languageOptions: { globals: globals.browser } },
  { files: ["**/*.cjs"], languageOptions: { globals: globals.node } },
  // Tools run in Node, and tests send some of their functions into a page.
  { files: ["scripts/**"], languageOptions: { globals: { ...globals.browser, ...globals.node } } },
  {
    files: ["services/browser-executor/internal/driver/page/**/*.js"],
    languageOptions: { globals: { channel: "readonly", ramtrailSecret: "readonly", ramtrailMessage: "readonly", ramtrailSummary: "readonly" } },
  },
];
