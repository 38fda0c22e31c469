// Lints the extension and the playground's script. `npm run check` runs it from clients/.
import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import html from "eslint-plugin-html";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["**/build/"] },
  js.configs.recommended,
  { files: ["**/*.mjs"], languageOptions: { globals: globals.node } },
  { files: ["**/*.html"], plugins: { html }, languageOptions: { globals: globals.browser, sourceType: "script" } },
  {
    files: ["**/*.ts"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
  },
);
