// Bundles the extension. An installed .vsix no longer lies in the checkout, so it is told where that was.
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

await build({
  entryPoints: ["src/extension.ts"],
  outfile: "build/extension.js",
  bundle: true,
  minify: true,
  platform: "node",
  external: ["vscode"],
  define: { CHECKOUT_PROGRAM: JSON.stringify(fileURLToPath(new URL("../../build/foresee", import.meta.url))) },
});
