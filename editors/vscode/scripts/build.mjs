// Bundles the extension and its webview into dist/.
import { copyFileSync, rmSync } from "node:fs";
import { fileURLToPath } from "node:url";

import { build } from "esbuild";

rmSync("dist", { recursive: true, force: true });
const shared = { bundle: true, minify: true, outdir: "dist" };
await Promise.all([
  build({ ...shared, entryPoints: ["src/extension.ts"], platform: "node", external: ["vscode"] }),
  build({
    ...shared,
    entryPoints: ["webview/preview.ts"],
    format: "esm",
    alias: { "@plantuml/core": "./plantuml.js" },
    external: ["./plantuml.js"],
  }),
]);

// The engine's files come minified, and it loads some of them only when a diagram needs them.
for (const name of ["plantuml", "viz-global", "themes", "emoji", "openiconic"]) {
  copyFileSync(fileURLToPath(import.meta.resolve(`@plantuml/core/${name}.js`)), `dist/${name}.js`);
}
