// Real VS Code with the built extension: code-server on loopback, in Chromium.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import process from "node:process";
import { createInterface } from "node:readline";
import { promisify } from "node:util";

import { chromium } from "playwright-core";

/** For any one condition, in milliseconds. Only a failure waits this long. */
export const PATIENCE = 90_000;

const SETTINGS = {
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "extensions.autoCheckUpdates": false,
  "extensions.autoUpdate": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "git.enabled": false,
  "telemetry.telemetryLevel": "off",
  "terminal.integrated.gpuAcceleration": "off",
  "testing.automaticallyOpenPeekView": "never",
  "window.autoDetectColorScheme": true,
  "workbench.enableExperiments": false,
  "workbench.reduceMotion": "on",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
  "workbench.welcomePage.walkthroughs.openOnInstall": false,
};

/** Another PlantUML extension: it has the same language, and gives `.wsd` files one of its own. */
const NEIGHBOUR = {
  name: "neighbour",
  publisher: "test",
  version: "1.0.0",
  engines: { vscode: "*" },
  contributes: {
    languages: [
      { id: "plantuml", extensions: [".puml"] },
      { id: "diagram", aliases: ["Diagram"], filenamePatterns: ["*.wsd"] },
    ],
  },
};

const BROWSER_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

/** @param {string} name */
export function onPath(name) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const found = folders.map((folder) => join(folder, name)).find(existsSync);
  if (!found) {
    throw new Error(`${name} is not on PATH; scripts/test sets up the tools`);
  }
  return found;
}

/** @param {string} root @param {Record<string, string>} files */
function writeAll(root, files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
}

/** @param {string} root @param {string} vsix */
async function startCodeServer(root, vsix) {
  writeAll(root, {
    "config.yaml": "bind-addr: 127.0.0.1:0\nauth: none\n",
    "data/User/settings.json": JSON.stringify(SETTINGS),
    "extensions/test.neighbour-1.0.0/package.json": JSON.stringify(NEIGHBOUR),
  });
  const program = onPath("code-server");
  const folders = ["--config=config.yaml", "--user-data-dir=data", "--extensions-dir=extensions"];
  const options = { cwd: root, env: { ...process.env, EXTENSIONS_GALLERY: "{}" } };
  await promisify(execFile)(program, [...folders, "--install-extension", vsix], options);
  const quiet = ["telemetry", "update-check", "workspace-trust", "proxy"];
  const flags = [...folders, ...quiet.map((feature) => `--disable-${feature}`)];
  // In a group of its own, so that all its processes can be ended.
  const server = spawn(program, flags, {
    ...options,
    detached: true,
    stdio: ["ignore", "pipe", "ignore"],
  });
  const stop = () => server.pid && server.exitCode === null && process.kill(-server.pid, "SIGKILL");
  process.once("exit", stop);
  for await (const line of createInterface(server.stdout)) {
    const address = /listening on (http:\S+)/.exec(line)?.[1];
    if (address) {
      server.stdout.resume();
      const close = async () => {
        process.off("exit", stop);
        await (stop() && once(server, "exit"));
      };
      return { address, close };
    }
  }
  throw new Error("code-server ended before it listened");
}

/** Opens a new project of these files. @param {string} vsix @param {Record<string, string>} files */
export async function startWorkbench(vsix, files) {
  const root = mkdtempSync(join(tmpdir(), "oclave-vscode-"));
  const project = join(root, "project");
  writeAll(project, files);
  const executablePath = onPath("chromium");
  const server = await startCodeServer(root, vsix);
  const browser = await chromium.launch({ executablePath, args: BROWSER_FLAGS });
  const page = await browser.newPage({ viewport: { width: 1280, height: 760 } });
  page.setDefaultTimeout(PATIENCE);
  /** @type {string[]} */
  const requests = [];
  page.context().on("request", (request) => requests.push(request.url()));
  await page.goto(`${server.address}?folder=${encodeURIComponent(project)}`);
  async function close() {
    await browser.close();
    await server.close();
    rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  }
  return { page, project, requests, close };
}
