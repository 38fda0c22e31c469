// The connection to `foresee lsp`. Its projects are the roots of the open C files, not the workspace's folders:
// those may be a submodule, or the whole home folder.
import * as path from "node:path";
import * as vscode from "vscode";
import {
  DidChangeWorkspaceFoldersNotification,
  type InitializeParams,
  LanguageClient,
} from "vscode-languageclient/node";
import { projectRoot } from "./project";

// VS Code takes a .h file for C++.
export const C_FILES = [
  { scheme: "file", language: "c" },
  { scheme: "untitled", language: "c" },
  { scheme: "file", language: "cpp", pattern: "**/*.h" },
];

export class ForeseeClient extends LanguageClient {
  readonly roots = new Set<string>();

  constructor(program: string, extraArguments: string[]) {
    super("foresee", { command: program, args: ["lsp", ...extraArguments] }, {
      documentSelector: C_FILES,
      middleware: {
        // The menu comes on demand only, so that clangd's is not doubled.
        provideCompletionItem: () => null,
        didOpen: (document, next) => {
          this.addRootOf(document.uri);
          return next(document);
        },
        workspace: { didChangeWorkspaceFolders: () => Promise.resolve() },
      },
    });
  }

  protected override fillInitializeParams(params: InitializeParams): void {
    super.fillInitializeParams(params);
    Object.assign(params, { rootPath: null, rootUri: null, workspaceFolders: [] });
    // A server that was restarted after a crash knows no projects.
    this.roots.clear();
  }

  private addRootOf(file: vscode.Uri): void {
    if (file.scheme !== "file") return;
    const root = projectRoot(path.dirname(file.fsPath), vscode.workspace.getWorkspaceFolder(file)?.uri.fsPath);
    if (!root || this.roots.has(root)) return;
    this.roots.add(root);
    const added = [{ uri: vscode.Uri.file(root).toString(), name: path.basename(root) }];
    void this.sendNotification(DidChangeWorkspaceFoldersNotification.type, { event: { added, removed: [] } });
  }
}
