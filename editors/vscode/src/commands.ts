// The commands that run the program on saved files: the live window, a port, and a game's check.

import type { ChildProcess } from "node:child_process";
import { existsSync } from "node:fs";
import { basename, dirname, join, parse, resolve } from "node:path";
import { createInterface } from "node:readline";
import * as vscode from "vscode";
import { type Connection, isServed } from "./client";
import { type Message, outcomeOf, parsed, plain, run, showFailure, start } from "./program";
import { isPick, type Values } from "./values";

const ENGINES = [
  { label: "GameMaker", name: "gamemaker" },
  { label: "Godot 4", name: "godot" },
  { label: "Godot 3", name: "godot@3" },
  { label: "LÖVE", name: "love" },
  { label: "Three.js", name: "three" },
  { label: "Shadertoy", name: "shadertoy" },
  { label: "Plain GLSL", name: "glsl" },
];

const SEVERITIES = {
  error: vscode.DiagnosticSeverity.Error,
  warning: vscode.DiagnosticSeverity.Warning,
  note: vscode.DiagnosticSeverity.Information,
};

interface Ported {
  files: string[];
  proved: boolean;
}

function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** The program reads files, and a shader may have another stage, includes and a game. */
async function saveAll(): Promise<boolean> {
  const unsaved = vscode.workspace.textDocuments.filter((each) => each.isDirty && !each.isUntitled && isServed(each));
  return (await Promise.all(unsaved.map((each) => each.save()))).every(Boolean);
}

export class Commands implements vscode.Disposable {
  private readonly findings = vscode.languages.createDiagnosticCollection("shadewright check");
  /** By input. */
  private readonly windows = new Map<string, ChildProcess>();
  // The server tells of an open file's findings, and keeps them up to date.
  private readonly opening = vscode.workspace.onDidOpenTextDocument((document) => {
    if (isServed(document)) this.findings.delete(document.uri);
  });

  constructor(
    private readonly values: Values,
    private readonly log: vscode.OutputChannel,
  ) {}

  /** The shader at the cursor, once it is saved. */
  private async shader(connection: Connection): Promise<{ input: string; uri: vscode.Uri } | undefined> {
    const editor = vscode.window.activeTextEditor;
    const input = editor && (await connection.input(editor))?.input;
    if (!editor || !input) {
      void vscode.window.showInformationMessage("Open a shader, or a script that holds one, and try again.");
    } else if (editor.document.isUntitled) {
      void vscode.window.showInformationMessage("Save this shader to a file, and try again.");
    } else if (await saveAll()) {
      return { input, uri: editor.document.uri };
    }
    return undefined;
  }

  async view(connection: Connection): Promise<void> {
    const shader = await this.shader(connection);
    if (!shader) return;
    this.windows.get(shader.input)?.kill();
    const child = start(connection.program, ["view", shader.input], dirname(shader.uri.fsPath));
    this.windows.set(shader.input, child);
    createInterface({ input: child.stdout }).on("line", (line) => {
      const pick = parsed(line);
      if (isPick(pick)) this.values.pick(shader.uri, pick);
    });
    void outcomeOf(child).then(async (outcome) => {
      if (outcome.status) await showFailure("The live window failed", outcome, this.log);
    });
  }

  async port(connection: Connection): Promise<void> {
    const shader = await this.shader(connection);
    const engine = shader && (await vscode.window.showQuickPick(ENGINES, { title: "Port to which engine?" }));
    if (!shader || !engine) return;
    const { dir, name } = parse(shader.uri.fsPath);
    const stem = `${name}-${engine.name.replace("@", "")}`;
    let suggested = stem;
    for (let number = 2; existsSync(join(dir, suggested)); number++) suggested = `${stem}-${number}`;
    const typed = await vscode.window.showInputBox({
      title: "The folder for the port",
      prompt: `In ${plain(dir)}. No file is replaced.`,
      value: suggested,
    });
    if (!typed) return;
    const folder = resolve(dir, typed);
    const args = ["port", shader.input, "--to", engine.name, "-o", folder];
    const outcome = await run(`Porting to ${engine.label}`, connection.program, args, dir);
    if (outcome.status === null) return;
    const port = parsed(outcome.stdout) as Ported | undefined;
    if (outcome.status !== 0 || !port) return await showFailure("It was not ported", outcome, this.log);
    this.log.append(outcome.stderr);
    const readme = port.files.find((file) => basename(file).startsWith("README")) ?? port.files[0] ?? "";
    await vscode.window.showTextDocument(vscode.Uri.file(join(folder, readme)));
    const done = `Ported to ${engine.label}, in ${plain(basename(folder))}.`;
    if (port.proved) {
      void vscode.window.showInformationMessage(`${done} It draws the same picture.`);
    } else if (await vscode.window.showWarningMessage(`${done} Its picture does not prove it.`, "Show Why")) {
      this.log.show();
    }
  }

  async check(connection: Connection): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    const folder = (editor && vscode.workspace.getWorkspaceFolder(editor.document.uri)) ?? vscode.workspace.workspaceFolders?.[0];
    const game = (editor && (await connection.input(editor))?.game) ?? folder?.uri.fsPath;
    if (!game) {
      void vscode.window.showInformationMessage("Open your game's folder, and try again.");
      return;
    }
    const name = plain(basename(game));
    const outcome = await run(`Checking ${name}`, connection.program, ["check", game], game);
    if (outcome.status === null) return;
    const found = parsed(outcome.stdout);
    if (!Array.isArray(found)) return await showFailure(`${name} was not checked`, outcome, this.log);
    this.log.append(outcome.stderr);
    const messages = found as Message[];
    this.list(messages, game);
    const [errors, warnings, notes] = Object.keys(SEVERITIES).map((severity) =>
      counted(messages.filter((each) => each.severity === severity).length, severity),
    );
    if (messages.length > 0) await vscode.commands.executeCommand("workbench.actions.view.problems");
    const summary = messages.length > 0 ? `${errors}, ${warnings} and ${notes}` : "nothing to mend";
    if (await vscode.window.showInformationMessage(`${name} has ${summary}.`, "Show Details")) this.log.show();
  }

  /** Under Problems. */
  private list(messages: Message[], game: string): void {
    const open = new Set(vscode.workspace.textDocuments.filter(isServed).map((each) => each.uri.toString()));
    const entries = messages.map((each): [vscode.Uri, vscode.Diagnostic[]] => {
      const place = new vscode.Position((each.line ?? 1) - 1, (each.column ?? 1) - 1);
      const text = [each.message, ...(each.help ?? [])].join("\n");
      const diagnostic = new vscode.Diagnostic(new vscode.Range(place, place), text, SEVERITIES[each.severity]);
      Object.assign(diagnostic, { source: "shadewright", code: each.code });
      return [vscode.Uri.file(resolve(game, each.file ?? "")), [diagnostic]];
    });
    const isLive = vscode.workspace.getConfiguration("shadewright").get("findings");
    this.findings.clear();
    this.findings.set(entries.filter(([uri]) => !(isLive && open.has(uri.toString()))));
  }

  dispose(): void {
    for (const child of this.windows.values()) child.kill();
    this.findings.dispose();
    this.opening.dispose();
  }
}
