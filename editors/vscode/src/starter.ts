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
    const editor = await vscode.window.showTextDocument(target, { preview: false });
    // The preview follows the cursor, and the last diagram is the one with paths to cover.
    const end = new vscode.Position(editor.document.lineCount - 1, 0);
    editor.selection = new vscode.Selection(end, end);
    await vscode.commands.executeCommand("oclave.showPreview");
  }
}
