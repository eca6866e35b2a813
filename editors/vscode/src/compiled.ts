// Opens a compiled file as its source, read-only.

import * as vscode from "vscode";

import type { Server } from "./server";

const SCHEME = "opsmith-decompiled";

interface Decompiled {
  languageId: string;
  fileName: string;
  text: string;
}

export function registerCompiledFiles(server: Server): vscode.Disposable {
  const changes = new vscode.EventEmitter<vscode.Uri>();
  const decompile = async (uri: string): Promise<Decompiled> =>
    (await server.start()).sendRequest<Decompiled>("opsmith/decompile", { textDocument: { uri } });

  async function showSource(file: vscode.Uri, column?: vscode.ViewColumn): Promise<void> {
    // A `.cob` that is text is COBOL.
    if (!(await vscode.workspace.fs.readFile(file)).subarray(0, 64).includes(0)) {
      await vscode.commands.executeCommand("vscode.openWith", file, "default", column);
      return;
    }
    const { fileName, languageId } = await decompile(file.toString());
    const beside = vscode.Uri.joinPath(file, "..", fileName);
    const source = beside.with({ scheme: SCHEME, query: file.toString() });
    // An earlier view of this file may be from before it was rebuilt.
    changes.fire(source);
    const document = await vscode.workspace.openTextDocument(source);
    const typed = await vscode.languages.setTextDocumentLanguage(document, languageId);
    await vscode.window.showTextDocument(typed, { viewColumn: column, preview: false });
  }

  return vscode.Disposable.from(
    changes,
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: changes.event,
      provideTextDocumentContent: async (uri) => (await decompile(uri.query)).text,
    }),
    // Only a custom editor can claim a binary file. This one hands over to a text editor and closes.
    vscode.window.registerCustomEditorProvider("opsmith.compiled", {
      openCustomDocument: (uri: vscode.Uri) => ({ uri, dispose: () => undefined }),
      resolveCustomEditor: (document: vscode.CustomDocument, panel: vscode.WebviewPanel) => {
        void showSource(document.uri, panel.viewColumn)
          .catch(report)
          .finally(() => void panel.dispose());
      },
    }),
  );
}

export function report(error: unknown): void {
  void vscode.window.showErrorMessage(error instanceof Error ? error.message : String(error));
}
