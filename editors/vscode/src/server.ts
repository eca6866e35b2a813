import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

export const LANGUAGES: readonly string[] = ["bos", "torquescript", "bmcl", "bwl"];

/** The language server. It starts on first use, so that a C# project never runs it. */
export class Server {
  private client: Promise<LanguageClient> | undefined;

  start(): Promise<LanguageClient> {
    this.client ??= launch();
    return this.client;
  }

  async stop(): Promise<void> {
    const client = await this.client?.catch(() => undefined);
    this.client = undefined;
    await client?.dispose();
  }
}

async function launch(): Promise<LanguageClient> {
  const command = vscode.workspace.getConfiguration("opsmith").get("path", "opsmith");
  const scripts = LANGUAGES.flatMap((language) =>
    ["file", "untitled"].map((scheme) => ({ language, scheme })),
  );
  const documentSelector = [...scripts, { scheme: "file", pattern: "**/{opsmith.toml,*.bmci}" }];
  const client = new LanguageClient("opsmith", { command, args: ["lsp"] }, { documentSelector });
  try {
    await client.start();
  } catch (cause) {
    const advice = "Install opsmith, or name it in the setting opsmith.path.";
    throw new Error(`Cannot run ${command}. ${advice}`, { cause });
  }
  return client;
}
