import * as vscode from "vscode";

import { registerCompiledFiles, report } from "./compiled";
import { detect } from "./detect";
import { LANGUAGES, Server } from "./server";

const server = new Server();

export function activate(context: vscode.ExtensionContext): void {
  // A change of language opens a document again, and the user's own choice must stand.
  const switched = new Set<string>();
  let isWanted = false;

  function onOpen(document: vscode.TextDocument): void {
    if (LANGUAGES.includes(document.languageId)) {
      if (!isWanted) server.start().catch(report);
      isWanted = true;
      return;
    }
    const key = document.uri.toString();
    const language = /\.(cs|h)$/i.test(key) && detect(key, document.getText());
    if (language && !switched.has(key)) {
      switched.add(key);
      void vscode.languages.setTextDocumentLanguage(document, language);
    }
  }

  async function restart(): Promise<void> {
    await server.stop();
    await server.start().catch(report);
  }

  context.subscriptions.push(
    registerCompiledFiles(server),
    vscode.commands.registerCommand("opsmith.restart", restart),
    vscode.workspace.onDidOpenTextDocument(onOpen),
    // Closing a tab forgets the language, whereas a change of language keeps the tab.
    vscode.window.tabGroups.onDidChangeTabs(({ closed }) => {
      for (const { input } of closed) {
        if (input instanceof vscode.TabInputText) switched.delete(input.uri.toString());
      }
    }),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (isWanted && change.affectsConfiguration("opsmith.path")) void restart();
    }),
  );
  vscode.workspace.textDocuments.forEach(onOpen);
}

export function deactivate(): Promise<void> {
  return server.stop();
}
