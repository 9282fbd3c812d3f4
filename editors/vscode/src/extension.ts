import * as vscode from "vscode";

import { generateTests, generateTestsWith } from "./generate";
import { Server } from "./server";

let server: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const started = new Server(context);
  server = started;
  context.subscriptions.push(
    vscode.commands.registerCommand("oclave.generateTests", () => generateTests({})),
    vscode.commands.registerCommand("oclave.generateTestsWith", () =>
      generateTestsWith(started.offers()),
    ),
    vscode.commands.registerCommand("oclave.restartServer", () => started.restart()),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (["oclave.server", "oclave.markdown"].some((name) => change.affectsConfiguration(name))) {
        await started.restart();
      }
    }),
  );
  await started.restart();
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
