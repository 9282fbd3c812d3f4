import { existsSync } from "node:fs";
import * as vscode from "vscode";
import { type DocumentSelector, LanguageClient } from "vscode-languageclient/node";

import { GENERATE, type Offers, saveGenerated } from "./generate";

/** The language server's process, and the client that talks to it. */
export class Server {
  client: LanguageClient | undefined;
  private readonly log = vscode.window.createOutputChannel("oclave", { log: true });

  constructor(private readonly context: vscode.ExtensionContext) {
    context.subscriptions.push(this.log);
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
    } catch {
      void vscode.window.showErrorMessage(
        `Could not start ${command}. Install oclave, or name it in the setting oclave.server.path.`,
      );
    }
  }

  async stop(): Promise<void> {
    if (this.client?.isRunning()) {
      await this.client.stop();
    }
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

/** By file name, since another extension may give PlantUML files a language of its own. */
function documents(): DocumentSelector {
  const markdown = vscode.workspace.getConfiguration("oclave").get<boolean>("markdown");
  return [
    { scheme: "file", pattern: "**/*.{puml,plantuml,pu,iuml,wsd,ocl,suite}" },
    { scheme: "file", language: "plantuml" },
    ...(markdown ? [{ scheme: "file", language: "markdown" }] : []),
  ];
}
