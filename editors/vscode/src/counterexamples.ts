import * as vscode from "vscode";

import { currentEditor } from "./editors";
import type { Counterexample } from "./messages";
import type { Preview } from "./preview";
import type { Server } from "./server";

const COMMAND = "oclave.showCounterexample";

/** The warnings that come from a run of the model. */
const CODES = new Set<unknown>([
  "invariant-broken",
  "missing-flow",
  "missing-link",
  "not-substitutable",
  "overflow",
  "overlapping-guards",
  "postcondition-unmet",
  "precondition-unmet",
  "undefined-value",
]);

function hasRun({ source, severity, code }: vscode.Diagnostic): boolean {
  const name = typeof code === "object" ? code.value : code;
  return source === "oclave" && severity === vscode.DiagnosticSeverity.Warning && CODES.has(name);
}

function nearestTo(editor: vscode.TextEditor): vscode.Diagnostic | undefined {
  const distance = (it: vscode.Diagnostic) =>
    Math.abs(it.range.start.line - editor.selection.active.line);
  const found = vscode.languages.getDiagnostics(editor.document.uri).filter(hasRun);
  return found.sort((one, other) => distance(one) - distance(other))[0];
}

function actionFor(diagnostic: vscode.Diagnostic): vscode.CodeAction {
  const title = "Show the counterexample";
  const command = { title, command: COMMAND, arguments: [diagnostic] };
  const action = new vscode.CodeAction(title, vscode.CodeActionKind.QuickFix);
  return Object.assign(action, { command, diagnostics: [diagnostic] });
}

export function offerCounterexamples(
  context: vscode.ExtensionContext,
  server: Server,
  preview: Preview,
): void {
  async function show(chosen?: vscode.Diagnostic): Promise<void> {
    const editor = await currentEditor();
    const diagnostic = chosen ?? (editor && nearestTo(editor));
    if (!editor || !diagnostic) {
      void vscode.window.showInformationMessage("No warning in this file has a counterexample.");
      return;
    }
    const { line } = diagnostic.range.start;
    const all = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: "Finding the counterexample" },
      () => server.ask<Counterexample[]>("oclave.counterexamples", editor.document, { line }),
    );
    const found = all.find(({ message }) => diagnostic.message.includes(message));
    if (found) {
      await preview.showCounterexample(found);
    } else {
      void vscode.window.showInformationMessage("No run of the model shows this warning.");
    }
  }

  context.subscriptions.push(
    vscode.commands.registerCommand(COMMAND, show),
    vscode.languages.registerCodeActionsProvider(
      { pattern: "**/*.{puml,plantuml,pu,iuml,wsd,md}" },
      { provideCodeActions: (_, __, { diagnostics }) => diagnostics.filter(hasRun).map(actionFor) },
      { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
    ),
  );
}
