// The ranked menu. It is a quick pick, since the suggest widget would mix it with clangd's items and sort it anew.
import * as vscode from "vscode";
import { type CompletionItem, CompletionRequest, CompletionTriggerKind, TextEdit } from "vscode-languageclient/node";
import { C_FILES, type ForeseeClient } from "./client";

export async function showMenu(client: ForeseeClient): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor || !vscode.languages.match(C_FILES, editor.document)) return;
  const { version } = editor.document;
  const answer = await client.sendRequest(CompletionRequest.type, {
    ...client.code2ProtocolConverter.asTextDocumentPositionParams(editor.document, editor.selection.active),
    context: { triggerKind: CompletionTriggerKind.Invoked },
  });
  const items = Array.isArray(answer) ? answer : (answer?.items ?? []);
  if (editor.document.version !== version) return;

  const picked = await vscode.window.showQuickPick(items.map(asChoice), { placeHolder: "Next token" });
  const edit = picked?.edit;
  if (!TextEdit.is(edit) || editor.document.version !== version) return;
  // A snippet leaves the cursor after the text, which a plain replacement does not.
  const text = new vscode.SnippetString().appendText(edit.newText);
  await editor.insertSnippet(text, client.protocol2CodeConverter.asRange(edit.range));
}

function asChoice(item: CompletionItem): vscode.QuickPickItem & { edit: CompletionItem["textEdit"] } {
  const description = [item.labelDetails?.description, item.detail].filter(Boolean).join(" ");
  return { label: item.label, description, edit: item.textEdit };
}
