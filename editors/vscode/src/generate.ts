import * as vscode from "vscode";

import { currentEditor } from "./editors";

/** The server's command. The language client registers it, and lenses run it too. */
export const GENERATE = "oclave.generate";

/** The criteria and targets that the server knows. */
export interface Offers {
  criteria: string[];
  emit: string[];
}

const MEANINGS: Record<string, string> = {
  amp: "Each path",
  "complete-sequence": "Whole runs of a state machine",
  "transition-pair": "Each pair of adjacent transitions",
  transition: "Each transition",
  state: "Each state",
  cond: "Each outcome of each condition",
  eml: "Each message or action",
  fp: "Each clause of a guard decides it",
  coll: "Collections of none, one and several",
  boundary: "On and just off each comparison",
  discard: "Events that a state ignores",
  aem: "The multiplicities of association ends",
  gn: "Each subclass in place of its superclass",
  ca: "Combinations of attribute values",
  mutation: "Tell the model from slightly wrong ones",
  requirement: "Each tagged requirement",
  invalid: "Calls and configurations that must be refused",
};

interface Choices {
  criteria?: string[];
  emit?: string;
}

export async function generateTests(choices: Choices): Promise<void> {
  const document = (await currentEditor())?.document;
  if (!document) {
    void vscode.window.showErrorMessage("Open a PlantUML file to generate its tests.");
    return;
  }
  await vscode.commands.executeCommand(GENERATE, { uri: document.uri.toString(), ...choices });
}

export async function generateTestsWith(offers: Offers): Promise<void> {
  const offered = offers.criteria.map((label) => ({ label, description: MEANINGS[label] }));
  const criteria = await vscode.window.showQuickPick(offered, {
    title: "Criteria",
    placeHolder: "Choose none for the project's defaults",
    canPickMany: true,
    matchOnDescription: true,
  });
  if (!criteria) {
    return;
  }
  const targets = [
    { label: "The project's default", description: "only the suite, unless oclave.toml says more", emit: undefined },
    ...offers.emit.map((emit) => ({ label: emit, emit })),
  ];
  const target = await vscode.window.showQuickPick(targets, { title: "Write the tests as" });
  if (target) {
    await generateTests({ criteria: criteria.map(({ label }) => label), emit: target.emit });
  }
}

/** Runs the command, then saves each changed file unless it held unsaved edits of the user's. */
export async function saveGenerated(generate: () => unknown): Promise<unknown> {
  const unsaved = new Set(vscode.workspace.textDocuments.filter((document) => document.isDirty));
  const result = (await generate()) as { files: string[] } | undefined;
  const files = (result?.files ?? []).map((uri) => vscode.Uri.parse(uri));
  for (const uri of files) {
    const document = await vscode.workspace.openTextDocument(uri);
    if (!unsaved.has(document)) {
      await document.save();
    }
  }
  void offerToOpen(files);
  return result;
}

async function offerToOpen(files: vscode.Uri[]): Promise<void> {
  const [first] = files;
  const names = files.map((uri) => vscode.workspace.asRelativePath(uri));
  // A notification would make a link of a file name such as `[a](command:b)`.
  const message = `Wrote ${names.join(", ").replaceAll("](", "] (")}`;
  if (first && (await vscode.window.showInformationMessage(message, "Open"))) {
    await vscode.window.showTextDocument(first, { preview: false });
  }
}
