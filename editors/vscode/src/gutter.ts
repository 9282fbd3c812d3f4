import * as vscode from "vscode";

import { type Coverage, COVERAGES } from "./messages";
import type { Server } from "./server";

interface Mark {
  line: number;
  coverage: Coverage;
}

export function markGutters(context: vscode.ExtensionContext, server: Server): void {
  const styles = COVERAGES.map((coverage) => {
    const gutterIconPath = context.asAbsolutePath(`media/${coverage}.svg`);
    return { coverage, type: vscode.window.createTextEditorDecorationType({ gutterIconPath }) };
  });

  async function mark(editor: vscode.TextEditor): Promise<void> {
    const { document } = editor;
    const { version } = document;
    const isOn = vscode.workspace.getConfiguration("oclave").get<boolean>("gutter");
    // The server's own failures are reported where it is started.
    const marks = isOn ? await server.ask<Mark[]>("oclave.marks", document).catch(() => []) : [];
    if (document.version !== version) {
      return;
    }
    for (const { coverage, type } of styles) {
      const own = marks.filter((it) => it.coverage === coverage);
      editor.setDecorations(
        type,
        own.map(({ line }) => new vscode.Range(line, 0, line, 0)),
      );
    }
  }

  const markAll = () =>
    Promise.all(
      vscode.window.visibleTextEditors.filter((it) => server.serves(it.document)).map(mark),
    );
  context.subscriptions.push(
    ...styles.map(({ type }) => type),
    server.onNews(markAll),
    vscode.window.onDidChangeVisibleTextEditors(markAll),
    vscode.workspace.onDidChangeConfiguration(
      (change) => change.affectsConfiguration("oclave.gutter") && markAll(),
    ),
  );
}
