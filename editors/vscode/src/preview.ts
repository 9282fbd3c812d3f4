import { basename } from "node:path";
import * as vscode from "vscode";

import { currentEditor, reveal } from "./editors";
import type { Content, Counterexample, Page, Picture, Request } from "./messages";
import { page } from "./page";
import { reasonOf, type Server } from "./server";

const DIAGRAM = "Diagram";
const COUNTEREXAMPLE = "Counterexample";
const GRAPHS = { vag: "VAG", "cause-effect": "Cause-effect" };

interface Drawn extends Picture {
  diagram: string;
  isBehaviour: boolean;
}

/** The one panel, which shows the diagram at the cursor. */
export class Preview {
  private panel: vscode.WebviewPanel | undefined;
  private source: { document: vscode.TextDocument; line: number } | undefined;
  private tab = DIAGRAM;
  private counterexample: Counterexample | undefined;
  private latestUpdate = 0;
  /** The last page sent, as JSON. */
  private sent = "";

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly server: Server,
  ) {
    context.subscriptions.push(
      vscode.commands.registerCommand("oclave.showPreview", () => this.show(DIAGRAM)),
      vscode.commands.registerCommand("oclave.showGraph", () => this.show(GRAPHS.vag)),
      vscode.commands.registerCommand("oclave.showCauseEffect", () =>
        this.show(GRAPHS["cause-effect"]),
      ),
      server.onNews(() => this.update()),
      vscode.window.onDidChangeActiveTextEditor((editor) => this.follow(editor)),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => this.follow(textEditor)),
    );
  }

  async showCounterexample(counterexample: Counterexample): Promise<void> {
    this.counterexample = counterexample;
    await this.show(COUNTEREXAMPLE);
  }

  private async show(tab: string): Promise<void> {
    this.tab = tab;
    const editor = await currentEditor();
    if (this.panel) {
      this.panel.reveal(undefined, true);
    } else {
      this.panel = this.open();
    }
    await this.follow(editor);
    await this.update();
  }

  private open(): vscode.WebviewPanel {
    const root = this.context.extensionUri;
    const panel = vscode.window.createWebviewPanel(
      "oclave.preview",
      "Preview",
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
      {
        enableScripts: true,
        enableForms: false,
        // The engine takes a while to start.
        retainContextWhenHidden: true,
        localResourceRoots: ["dist", "media"].map((folder) => vscode.Uri.joinPath(root, folder)),
      },
    );
    panel.webview.onDidReceiveMessage((request: Request) => this.answer(request));
    panel.onDidChangeViewState(() => this.update());
    panel.onDidDispose(() => {
      [this.panel, this.source, this.counterexample] = [undefined, undefined, undefined];
    });
    panel.webview.html = page(panel.webview, root);
    return panel;
  }

  private async answer(request: Request): Promise<void> {
    if (request.kind === "reveal") {
      await (this.source && reveal(this.source.document, request.line));
      return;
    }
    this.tab = request.kind === "tab" ? request.tab : this.tab;
    this.sent = "";
    await this.update();
  }

  private async follow(editor: vscode.TextEditor | undefined): Promise<void> {
    if (!this.panel || !editor || !this.server.serves(editor.document)) {
      return;
    }
    const { document } = editor;
    const { line } = editor.selection.active;
    const isSame = document === this.source?.document && line === this.source.line;
    if (!isSame && !/\.(suite|ocl)$/i.test(document.fileName)) {
      this.source = { document, line };
      await this.update();
    }
  }

  private async update(): Promise<void> {
    if (!this.panel?.visible) {
      return;
    }
    const { panel } = this;
    const update = ++this.latestUpdate;
    const next = await this.page().catch((error: unknown) => notice(reasonOf(error)));
    const text = JSON.stringify(next);
    if (update === this.latestUpdate && panel === this.panel && text !== this.sent) {
      this.sent = text;
      panel.title = `Preview ${basename(this.source?.document.fileName ?? "")}`;
      await panel.webview.postMessage(next);
    }
  }

  private async page(): Promise<Page> {
    if (!this.source || this.source.document.isClosed) {
      return notice("Open a PlantUML file to see it here.");
    }
    const { document, line } = this.source;
    const drawn = await this.server.ask<Drawn | null>("oclave.picture", document, { line });
    if (!drawn) {
      return notice("This file has no diagram yet. Type “model” to insert a small one.");
    }
    const views = this.views(document, drawn);
    const tab = views.has(this.tab) ? this.tab : DIAGRAM;
    const content = await views.get(tab)?.();
    return {
      subject: `${document.uri.toString()} ${drawn.diagram} ${tab}`,
      tabs: [...views.keys()],
      tab,
      content: content ?? { kind: "picture", picture: drawn },
    };
  }

  /** What each tab shows in place of the diagram. */
  private views(document: vscode.TextDocument, { diagram, isBehaviour }: Drawn) {
    const views = new Map<string, () => Promise<Content> | Content | undefined>();
    views.set(DIAGRAM, () => undefined);
    for (const [kind, title] of isBehaviour ? Object.entries(GRAPHS) : []) {
      views.set(title, () =>
        this.server.ask<string>("oclave.graph", document, { diagram, kind }).then(
          (svg) => ({ kind: "graph", svg }),
          (error: unknown) => ({ kind: "notice", text: reasonOf(error) }),
        ),
      );
    }
    const { counterexample } = this;
    const isCurrent = (found: vscode.Diagnostic) =>
      counterexample && found.message.includes(counterexample.message);
    if (counterexample && vscode.languages.getDiagnostics(document.uri).some(isCurrent)) {
      views.set(COUNTEREXAMPLE, () => ({ kind: "counterexample", counterexample }));
    }
    return views;
  }
}

function notice(text: string): Page {
  return { subject: "", tabs: [], tab: "", content: { kind: "notice", text } };
}
