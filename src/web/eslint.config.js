// scripts/lint runs ESLint from the project's folder, so the patterns begin there.
import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": ["error", { destructuring: "all" }], "no-var": "error" } },
  { files: ["src/web/page/**", "bindings/**"], languageOptions: { globals: { ...globals.browser, BUILD: false } } },
  { files: ["src/web/runtime/**"], languageOptions: { globals: { ...globals.worker, BUILD: false } } },
  { files: ["src/web/runtime/cli.js", "src/web/tools/**"], languageOptions: { globals: globals.node } },
  { files: ["tests/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
