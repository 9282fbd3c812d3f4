import { randomBytes } from "node:crypto";
import * as vscode from "vscode";

/** The webview's HTML. No model text is in it, only these scripts run, and nothing is fetched. */
export function page(webview: vscode.Webview, root: vscode.Uri): string {
  const nonce = randomBytes(16).toString("base64");
  const address = (path: string) => webview.asWebviewUri(vscode.Uri.joinPath(root, path)).toString();
  const policy = [
    "default-src 'none'",
    // Graphviz, which lays out most diagrams, is WebAssembly.
    `script-src 'nonce-${nonce}' 'wasm-unsafe-eval'`,
    `style-src 'nonce-${nonce}'`,
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
  ];
  return `<!DOCTYPE html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
  <link rel="stylesheet" nonce="${nonce}" href="${address("media/preview.css")}">
</head>
<body>
  <header>
    <nav id="tabs" role="tablist"></nav>
    <button id="zoom-out" aria-label="Zoom out" title="Zoom out">−</button>
    <button id="zoom-fit" title="Fit to the width">Fit</button>
    <button id="zoom-in" aria-label="Zoom in" title="Zoom in">+</button>
  </header>
  <p id="notice" role="status">Drawing…</p>
  <main><div id="drawing"></div><ol id="trace"></ol></main>
  <footer id="legend" hidden>
    <span class="covered">covered</span>
    <span class="uncovered">uncovered</span>
    <span class="infeasible">infeasible</span>
  </footer>
  <script nonce="${nonce}" src="${address("dist/viz-global.js")}"></script>
  <script nonce="${nonce}" src="${address("dist/preview.js")}" type="module"></script>
</body>
</html>`;
}
