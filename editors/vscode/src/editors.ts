import * as vscode from "vscode";

/** The editor that a command is about, also while the preview or the walkthrough has the focus. */
export function currentEditor(): vscode.TextEditor | undefined {
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  const editors = [activeTextEditor, ...visibleTextEditors];
  return editors.find((it) => it && ["file", "untitled"].includes(it.document.uri.scheme));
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
