// The commands, and the life of the server. VS Code itself draws the ghost and handles its keys.
import * as vscode from "vscode";
import { ForeseeClient } from "./client";
import { showMenu } from "./menu";
import { findProgram } from "./program";

let client: ForeseeClient | undefined;
// Restarts run one after another, so that two quick changes of settings cannot leave two servers.
let restarts: Promise<void> = Promise.resolve();

const settings = (): vscode.WorkspaceConfiguration => vscode.workspace.getConfiguration("foresee");

export function activate(context: vscode.ExtensionContext): void {
  context.subscriptions.push(
    vscode.commands.registerCommand("foresee.menu", () => client && showMenu(client)),
    vscode.commands.registerCommand("foresee.status", showStatus),
    vscode.commands.registerCommand("foresee.on", () => (settings().get("enabled") ? restart() : setEnabled(true))),
    vscode.commands.registerCommand("foresee.off", () => setEnabled(false)),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("foresee") && restart()),
  );
  restart();
}

export async function deactivate(): Promise<void> {
  const stopping = client;
  client = undefined;
  await stopping?.dispose();
}

function setEnabled(enabled: boolean): Thenable<void> {
  const setInWorkspace = settings().inspect("enabled")?.workspaceValue !== undefined;
  return settings().update("enabled", enabled, !setInWorkspace);
}

async function showStatus(): Promise<void> {
  void vscode.window.showInformationMessage(`foresee: ${await state()}`);
}

async function state(): Promise<string> {
  if (!settings().get("enabled")) return "off";
  if (!client?.isRunning()) return "not running";
  const roots = [...client.roots].join(", ") || "no project";
  const document = vscode.window.activeTextEditor?.document;
  const { status, model } = await client.sendRequest<{ status: string; model: string }>("foresee/status", {
    textDocument: document && client.code2ProtocolConverter.asTextDocumentIdentifier(document),
  });
  return `${status === "ok" ? "running" : status} (${roots}), ${model} model`;
}

function restart(): void {
  // The language client reports its own failures.
  const ignore = (): void => {};
  restarts = restarts.then(deactivate).catch(ignore).then(start).catch(ignore);
}

async function start(): Promise<void> {
  if (!settings().get("enabled")) return;
  const program = findProgram(settings().get("program", ""));
  if (!program) {
    void vscode.window.showWarningMessage("foresee: program not found; build it with ./run, or set foresee.program");
    return;
  }
  const quiet = settings().get<boolean>("comments", true) ? [] : ["--no-comments"];
  client = new ForeseeClient(program, [...quiet, ...settings().get<string[]>("arguments", [])]);
  await client.start();
}
