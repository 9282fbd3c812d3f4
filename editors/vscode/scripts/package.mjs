// Builds oclave-PLATFORM.vsix with the server and Z3 inside.
// Usage: npm run package [-- --debug]. The server is a release build unless --debug is given.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import process from "node:process";

import { createVSIX } from "@vscode/vsce";

const root = join(import.meta.dirname, "..", "..", "..");

/**
 * Runs cargo, and returns the folders that its build scripts link from and the programs it made.
 * @param {string[]} command
 */
function cargo(...command) {
  const options = ["--locked", "--message-format=json-render-diagnostics"];
  const output = execFileSync("cargo", [...command, ...options], {
    cwd: root,
    encoding: "utf8",
    maxBuffer: Infinity,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const messages = output.trim().split("\n").map((line) => JSON.parse(line));
  return {
    folders: messages.flatMap((message) => message.linked_paths ?? []),
    programs: messages.flatMap((message) => message.executable ?? []),
  };
}

const profile = process.argv.includes("--debug") ? [] : ["--release"];
const built = cargo("build", "--package", "oclave", ...profile);
const server = built.programs[0];

rmSync("server", { recursive: true, force: true });
mkdirSync("server");
copyFileSync(server, join("server", basename(server)));

// The server looks for Z3 beside itself first, under the name that it was linked against.
const image = readFileSync(server);
const libraries = [...new Set(built.folders)]
  .map((folder) => folder.replace(/^native=/, ""))
  .flatMap((folder) => readdirSync(folder).map((name) => ({ folder, name })))
  .filter(({ name }) => name.startsWith("libz3") && image.includes(`${name}\0`));
if (libraries.length === 0) {
  throw new Error(`Found no Z3 library that ${server} is linked against.`);
}
for (const { folder, name } of libraries) {
  copyFileSync(join(folder, name), join("server", name));
}

const licences = ["LICENSE-MIT", "LICENSE-APACHE"].map((name) => readFileSync(join(root, name)));
writeFileSync("LICENSE", licences.join("\n"));

const target = `${process.platform}-${process.arch}`;
await createVSIX({
  target,
  packagePath: `oclave-${target}.vsix`,
  dependencies: false,
  allowMissingRepository: true,
});
