import * as vscode from "vscode";

/** Saves a small model where the user likes, and opens it with its preview. */
export async function newModel(context: vscode.ExtensionContext): Promise<void> {
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri;
  const target = await vscode.window.showSaveDialog({
    title: "New Model",
    defaultUri: folder && vscode.Uri.joinPath(folder, "account.puml"),
    filters: { PlantUML: ["puml"] },
  });
  if (target) {
    const starter = vscode.Uri.joinPath(context.extensionUri, "walkthrough", "account.puml");
    await vscode.workspace.fs.writeFile(target, await vscode.workspace.fs.readFile(starter));
    await vscode.window.showTextDocument(target, { preview: false });
    await vscode.commands.executeCommand("oclave.showPreview");
  }
}
