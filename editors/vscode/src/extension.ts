// Starts the server when there is a program to start, and joins the commands to it.

import * as vscode from "vscode";
import { Connection, SHADER_LANGUAGES } from "./client";
import { Commands } from "./commands";
import { findProgram, plain } from "./program";
import { Values } from "./values";

/** The server, or why there is none. */
let started: Promise<Connection | Error> = Promise.resolve(new Error("It has not started."));

async function running(): Promise<Connection | undefined> {
  const connection = await started;
  return connection instanceof Error ? undefined : connection;
}

async function complain(error: Error): Promise<void> {
  if (await vscode.window.showErrorMessage(plain(error.message), "Open the Setting")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "shadewright.path");
  }
}

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("Shadewright", { log: true });
  const reports = vscode.window.createOutputChannel("Shadewright Commands");
  const values = new Values(() => void configure());
  const commands = new Commands(values, reports);
  let hasComplained = false;

  async function configure(): Promise<void> {
    await (await running())?.configure();
    await followEditor();
  }

  /** Shows the buttons where there is a shader. Someone who only writes scripts is never bothered. */
  async function followEditor(): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    const connection = await started;
    const isShader = SHADER_LANGUAGES.includes(editor?.document.languageId ?? "");
    if (connection instanceof Error && isShader && !hasComplained) {
      hasComplained = true;
      void complain(connection);
    }
    const hasShader = isShader || Boolean(editor && (await (await running())?.input(editor))?.input);
    if (editor !== vscode.window.activeTextEditor) return;
    values.show(hasShader ? editor?.document.uri : undefined);
    await vscode.commands.executeCommand("setContext", "shadewright.hasShader", hasShader);
  }

  async function connect(last: Promise<Connection | undefined>): Promise<Connection | Error> {
    await (await last)?.stop();
    const program = findProgram(context.extensionPath);
    if (program instanceof Error) return program;
    const connection = new Connection(program, () => values.settings(), log);
    try {
      await connection.start();
      return connection;
    } catch {
      return new Error(`${program} did not start as a language server. It may be an older release.`);
    }
  }

  function restart(): void {
    hasComplained = false;
    started = connect(running());
    void followEditor();
  }

  const withServer = (command: (connection: Connection) => Promise<void> | void) => async () => {
    const connection = await started;
    await (connection instanceof Error ? complain(connection) : command(connection));
  };
  const all = {
    view: withServer((connection) => commands.view(connection)),
    port: withServer((connection) => commands.port(connection)),
    check: withServer((connection) => commands.check(connection)),
    switchValues: withServer(() => values.switch()),
    choosePixel: withServer(async () => {
      const uri = vscode.window.activeTextEditor?.document.uri;
      if (uri) await values.choose(uri);
    }),
    restart,
  };
  context.subscriptions.push(
    log,
    reports,
    values,
    commands,
    ...Object.entries(all).map(([name, command]) => vscode.commands.registerCommand(`shadewright.${name}`, command)),
    vscode.window.onDidChangeActiveTextEditor(followEditor),
    vscode.workspace.onDidSaveTextDocument(followEditor),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("shadewright.path")) restart();
      else if (change.affectsConfiguration("shadewright")) void configure();
    }),
  );
  restart();
}

export async function deactivate(): Promise<void> {
  await (await running())?.stop();
}
