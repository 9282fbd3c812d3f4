import { existsSync } from "node:fs";
import * as vscode from "vscode";
import type { Range } from "vscode-languageclient/node";

import { reasonOf, type Server } from "./server";

const SUITES = "**/*.suite";

interface Verdict {
  name: string;
  diagram: string;
  range: Range;
  verdict: "pass" | "fail" | "error";
  message: string | null;
  cause?: Range | null;
  trace: string[];
}

/** Lists each suite in the Test Explorer, and runs it on its model. */
export function exploreSuites(context: vscode.ExtensionContext, server: Server): void {
  const controller = vscode.tests.createTestController("oclave", "oclave");
  const explorer = new Explorer(controller, server);
  const watcher = vscode.workspace.createFileSystemWatcher(SUITES);
  controller.resolveHandler = async (suite) => {
    await (suite ? explorer.load(suite) : explorer.discover());
  };
  controller.refreshHandler = () => explorer.discover();
  controller.createRunProfile(
    "Run on the model",
    vscode.TestRunProfileKind.Run,
    (request, cancellation) => explorer.run(request, cancellation),
    true,
  );
  context.subscriptions.push(
    controller,
    watcher,
    watcher.onDidCreate((uri) => explorer.suiteAt(uri)),
    watcher.onDidDelete((uri) => {
      controller.items.delete(uri.toString());
    }),
    server.onNews(() => explorer.loadOpenSuites()),
    vscode.window.onDidChangeVisibleTextEditors(() => explorer.loadOpenSuites()),
  );
}

class Explorer {
  constructor(
    private readonly controller: vscode.TestController,
    private readonly server: Server,
  ) {}

  async discover(): Promise<void> {
    const found = await vscode.workspace.findFiles(SUITES, "**/node_modules/**");
    found.forEach((uri) => this.suiteAt(uri));
  }

  suiteAt(uri: vscode.Uri): vscode.TestItem {
    const id = uri.toString();
    let suite = this.controller.items.get(id);
    if (!suite) {
      suite = this.controller.createTestItem(id, vscode.workspace.asRelativePath(uri), uri);
      suite.canResolveChildren = true;
      this.controller.items.add(suite);
    }
    return suite;
  }

  async loadOpenSuites(): Promise<void> {
    const open = vscode.workspace.textDocuments.filter(
      ({ uri }) => uri.scheme === "file" && uri.path.endsWith(".suite"),
    );
    // An editor may keep the text of a file that was deleted.
    const isKept = (it: vscode.TextDocument) => it.isDirty || existsSync(it.fileName);
    await Promise.all(open.filter(isKept).map(({ uri }) => this.load(this.suiteAt(uri))));
  }

  /** Gives the suite its tests as they are now, and returns each with its verdict. */
  async load(suite: vscode.TestItem): Promise<Map<vscode.TestItem, Verdict>> {
    const tests = new Map<vscode.TestItem, Verdict>();
    try {
      const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(suite.id));
      const seen = new Map<string, number>();
      for (const verdict of await this.server.ask<Verdict[]>("oclave.verdicts", document)) {
        const repeats = seen.get(verdict.name) ?? 0;
        seen.set(verdict.name, repeats + 1);
        const id = `${verdict.name} ${String(repeats)}`;
        const test =
          suite.children.get(id) ?? this.controller.createTestItem(id, verdict.name, suite.uri);
        [test.range, test.description] = [rangeOf(verdict.range), verdict.diagram];
        tests.set(test, verdict);
      }
      suite.error = undefined;
    } catch (error) {
      suite.error = reasonOf(error);
    }
    suite.children.replace([...tests.keys()]);
    return tests;
  }

  async run(request: vscode.TestRunRequest, cancellation: vscode.CancellationToken): Promise<void> {
    if (!request.include) {
      await this.discover();
    }
    const run = this.controller.createTestRun(request);
    const chosen = new Set(request.include ?? [...this.controller.items].map(([, it]) => it));
    const excluded = new Set(request.exclude);
    for (const suite of new Set([...chosen].map((item) => item.parent ?? item))) {
      if (cancellation.isCancellationRequested || excluded.has(suite)) {
        continue;
      }
      for (const [test, verdict] of await this.load(suite)) {
        if ((chosen.has(suite) || chosen.has(test)) && !excluded.has(test)) {
          report(run, test, verdict);
        }
      }
      if (suite.error) {
        run.errored(suite, new vscode.TestMessage(suite.error));
      }
    }
    run.end();
  }
}

function report(run: vscode.TestRun, test: vscode.TestItem, found: Verdict): void {
  // The output is a terminal, which would obey control characters in a label.
  const lines = [found.name, ...found.trace].map((line) => line.replace(/\p{Cc}/gu, " "));
  run.appendOutput(`${lines.join("\r\n    ")}\r\n`, undefined, test);
  if (found.verdict === "pass") {
    run.passed(test);
    return;
  }
  const message = new vscode.TestMessage(found.message ?? "");
  message.location = test.uri && new vscode.Location(test.uri, rangeOf(found.cause ?? found.range));
  run[found.verdict === "fail" ? "failed" : "errored"](test, message);
}

function rangeOf({ start, end }: Range): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}
