import { existsSync } from "node:fs";
import * as vscode from "vscode";
import {
  CodeLensRequest,
  DidChangeConfigurationNotification,
  type DocumentSelector,
  ExecuteCommandRequest,
  LanguageClient,
} from "vscode-languageclient/node";

import { GENERATE, type Offers, saveGenerated } from "./generate";

/** How long typing must pause before the views catch up, in milliseconds. */
const PAUSE = 120;

/** The language server's process, and the client that talks to it. */
export class Server {
  private client: LanguageClient | undefined;
  private readonly news = new vscode.EventEmitter<void>();
  /** What the server would answer may have changed. */
  readonly onNews = this.news.event;
  private pause: NodeJS.Timeout | undefined;
  private lensRefresh: vscode.Disposable | undefined;
  private readonly log = vscode.window.createOutputChannel("oclave", { log: true });

  constructor(private readonly context: vscode.ExtensionContext) {
    context.subscriptions.push(
      this.log,
      this.news,
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (this.serves(document)) {
          this.announce();
        }
      }),
    );
  }

  async restart(): Promise<void> {
    await this.stop();
    const command = this.program();
    this.client = new LanguageClient(
      "oclave",
      { command, args: ["lsp"] },
      {
        documentSelector: documents(),
        outputChannel: this.log,
        initializationOptions: preferences(),
        middleware: {
          executeCommand: (name, parameters, next): unknown =>
            name === GENERATE
              ? saveGenerated(() => next(name, parameters))
              : next(name, parameters),
        },
      },
    );
    try {
      await this.client.start();
      this.announce();
    } catch {
      void vscode.window.showErrorMessage(
        `Could not start ${command}. Install oclave, or name it in the setting oclave.server.path.`,
      );
    }
  }

  async stop(): Promise<void> {
    this.lensRefresh?.dispose();
    this.lensRefresh = undefined;
    if (this.client?.isRunning()) {
      await this.client.stop();
    }
  }

  async sendPreferences(): Promise<void> {
    const settings = preferences();
    await this.client?.sendNotification(DidChangeConfigurationNotification.type, { settings });
  }

  serves(document: vscode.TextDocument): boolean {
    return vscode.languages.match(documents(), document) > 0;
  }

  /** Runs one of the server's commands on an open document. */
  async ask<Answer>(command: string, document: vscode.TextDocument, fields = {}): Promise<Answer> {
    const client = this.client;
    if (!client) {
      throw new Error("the server has not started");
    }
    const argument = { uri: document.uri.toString(), ...fields };
    const request = { command, arguments: [argument] };
    const answer = (await client.sendRequest(ExecuteCommandRequest.type, request)) as Answer;
    // The server asks for fresh lenses whenever coverage or a verdict may have changed.
    const lenses = client.getFeature(CodeLensRequest.method).getProvider(document);
    this.lensRefresh ??= lenses?.onDidChangeCodeLensEmitter.event(() => {
      this.announce();
    });
    return answer;
  }

  private announce(): void {
    clearTimeout(this.pause);
    this.pause = setTimeout(() => {
      this.news.fire();
    }, PAUSE);
  }

  offers(): Offers {
    const extras = this.client?.initializeResult?.capabilities.experimental as
      | { oclave?: Offers }
      | undefined;
    return extras?.oclave ?? { criteria: [], emit: [] };
  }

  private program(): string {
    const configured = vscode.workspace.getConfiguration("oclave").get<string>("server.path");
    const name = process.platform === "win32" ? "oclave.exe" : "oclave";
    const bundled = this.context.asAbsolutePath(`server/${name}`);
    return configured || (existsSync(bundled) ? bundled : name);
  }
}

function preferences(): object {
  return { oclave: { hints: vscode.workspace.getConfiguration("oclave").get("hints") } };
}

/** By file name, since another extension may give PlantUML files a language of its own. */
function documents(): DocumentSelector & vscode.DocumentSelector {
  const markdown = vscode.workspace.getConfiguration("oclave").get<boolean>("markdown");
  return [
    { scheme: "file", pattern: "**/*.{puml,plantuml,pu,iuml,wsd,ocl,suite}" },
    { scheme: "file", language: "plantuml" },
    { scheme: "untitled", language: "plantuml" },
    ...(markdown ? [{ scheme: "file", language: "markdown" }] : []),
  ];
}

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
