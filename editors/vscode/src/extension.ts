import * as vscode from "vscode";

import { offerCounterexamples } from "./counterexamples";
import { rememberEditors } from "./editors";
import { exploreSuites } from "./explorer";
import { generateTests, generateTestsWith } from "./generate";
import { markGutters } from "./gutter";
import { Preview } from "./preview";
import { Server } from "./server";
import { newModel } from "./starter";

let server: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const started = new Server(context);
  server = started;
  const preview = new Preview(context, started);
  markGutters(context, started);
  exploreSuites(context, started);
  offerCounterexamples(context, started, preview);
  context.subscriptions.push(
    rememberEditors(),
    vscode.commands.registerCommand("oclave.newModel", () => newModel(context)),
    vscode.commands.registerCommand("oclave.generateTests", () => generateTests({})),
    vscode.commands.registerCommand("oclave.generateTestsWith", () =>
      generateTestsWith(started.offers()),
    ),
    vscode.commands.registerCommand("oclave.restartServer", () => started.restart()),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (["oclave.server", "oclave.markdown"].some((name) => change.affectsConfiguration(name))) {
        await started.restart();
      } else if (change.affectsConfiguration("oclave.hints")) {
        await started.sendPreferences();
      }
    }),
  );
  await started.restart();
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
