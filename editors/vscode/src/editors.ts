import * as vscode from "vscode";

let lastEdited: vscode.TextDocument | undefined;

function showsFile(editor: vscode.TextEditor | undefined): editor is vscode.TextEditor {
  return ["file", "untitled"].includes(editor?.document.uri.scheme ?? "");
}

export function rememberEditors(): vscode.Disposable {
  const remember = (editor: vscode.TextEditor | undefined) => {
    lastEdited = showsFile(editor) ? editor.document : lastEdited;
  };
  remember(vscode.window.activeTextEditor);
  return vscode.window.onDidChangeActiveTextEditor(remember);
}

/** The editor that a command is about, also while the preview has the focus or the walkthrough hides it. */
export async function currentEditor(): Promise<vscode.TextEditor | undefined> {
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  if (showsFile(activeTextEditor)) {
    return activeTextEditor;
  }
  if (!lastEdited || lastEdited.isClosed) {
    return visibleTextEditors.find(showsFile);
  }
  const shown = visibleTextEditors.find(({ document }) => document === lastEdited);
  return shown ?? vscode.window.showTextDocument(lastEdited);
}

export async function reveal(document: vscode.TextDocument, line: number): Promise<void> {
  const shown = vscode.window.visibleTextEditors.find((editor) => editor.document === document);
  const text = document.lineAt(Math.max(0, Math.min(line, document.lineCount - 1)));
  const start = text.range.start.translate(0, text.firstNonWhitespaceCharacterIndex);
  await vscode.window.showTextDocument(document, {
    viewColumn: shown?.viewColumn ?? vscode.ViewColumn.One,
    selection: new vscode.Range(start, start),
  });
}
