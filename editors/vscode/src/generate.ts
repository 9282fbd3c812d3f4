import * as vscode from "vscode";

import { currentEditor } from "./editors";

/** The server's command. The language client registers it, and lenses run it too. */
export const GENERATE = "oclave.generate";

/** The criteria, targets and graphs that the server knows. */
export interface Offers {
  criteria: string[];
  emit: string[];
  graphs?: string[];
}

interface Choices {
  criteria?: string[];
  emit?: string;
}

export async function generateTests(choices: Choices): Promise<void> {
  const document = currentEditor()?.document;
  if (!document) {
    void vscode.window.showErrorMessage("Open a PlantUML file to generate its tests.");
    return;
  }
  await vscode.commands.executeCommand(GENERATE, { uri: document.uri.toString(), ...choices });
}

export async function generateTestsWith(offers: Offers): Promise<void> {
  const criteria = await vscode.window.showQuickPick(offers.criteria, {
    title: "Criteria",
    placeHolder: "Choose none for the project's defaults",
    canPickMany: true,
  });
  if (!criteria) {
    return;
  }
  const targets = [
    { label: "The project's default", emit: undefined },
    ...offers.emit.map((emit) => ({ label: emit, emit })),
  ];
  const target = await vscode.window.showQuickPick(targets, { title: "Write the tests as" });
  if (target) {
    await generateTests({ criteria, emit: target.emit });
  }
}

/** Runs the command, then saves each changed file unless it held unsaved edits of the user's. */
export async function saveGenerated(generate: () => unknown): Promise<unknown> {
  const unsaved = new Set(vscode.workspace.textDocuments.filter((document) => document.isDirty));
  const result = (await generate()) as { files: string[] } | undefined;
  for (const uri of result?.files ?? []) {
    const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(uri));
    if (!unsaved.has(document)) {
      await document.save();
    }
  }
  return result;
}
