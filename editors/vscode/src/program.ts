// Finding the program, and running it with no shell.

import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { accessSync, chmodSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join, resolve } from "node:path";
import * as vscode from "vscode";

const NAME = process.platform === "win32" ? "shadewright.exe" : "shadewright";

/** One of the messages of `--format json`. */
export interface Message {
  severity: "error" | "warning" | "note";
  code: string;
  message: string;
  file: string | null;
  line: number | null;
  column: number | null;
  help?: string[];
}

export interface Outcome {
  /** `null` if it was stopped. */
  status: number | null;
  stdout: string;
  stderr: string;
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The program's whole path, or an error that says what to do. */
export function findProgram(extension: string): string | Error {
  // In a folder that is not trusted, VS Code leaves out that folder's own value.
  const setting = vscode.workspace.getConfiguration("shadewright").get<string>("path")?.trim();
  const given = setting?.replace(/^"(.*)"$/, "$1").replace(/^~(?=[\\/])/, () => homedir());
  // A relative entry would mean a file of whatever folder is open.
  const onPath = (process.env.PATH ?? "").split(delimiter).filter(isAbsolute);
  if (given) {
    const folder = vscode.workspace.isTrusted ? vscode.workspace.workspaceFolders?.[0]?.uri.fsPath : undefined;
    const folders = /[\\/]/.test(given) ? [folder ?? homedir()] : onPath;
    const paths = folders.map((each) => resolve(each, given));
    const found = paths.flatMap((path) => [path, `${path}.exe`, join(path, NAME)]).find(isProgram);
    return found ?? new Error(`The setting shadewright.path is "${given}", and there is no program there.`);
  }
  const carried = join(extension, "bin", NAME);
  try {
    if (!isProgram(carried)) chmodSync(carried, 0o755);
  } catch {
    // This package carries none.
  }
  const others = [...onPath, join(homedir(), ".cargo", "bin")].map((folder) => join(folder, NAME));
  const advice = "Put it on your PATH, or give its place in the setting shadewright.path.";
  return [carried, ...others].find(isProgram) ?? new Error(`The program shadewright was not found. ${advice}`);
}

export function start(program: string, args: string[], cwd: string): ChildProcessWithoutNullStreams {
  const child = spawn(program, [...args, "--format", "json"], { cwd });
  child.stdout.setEncoding("utf8");
  child.stderr.setEncoding("utf8");
  return child;
}

export function outcomeOf(child: ChildProcessWithoutNullStreams): Promise<Outcome> {
  const outcome = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].on("data", (text: string) => {
      outcome[stream] += text;
    });
  }
  return new Promise((done) => {
    child.on("error", (error) => done({ status: 1, stdout: "", stderr: `error: ${error.message}` }));
    child.on("close", (status) => done({ ...outcome, status: child.killed ? null : (status ?? 1) }));
  });
}

/** Runs it under a notice that can cancel it. */
export async function run(title: string, program: string, args: string[], cwd: string): Promise<Outcome> {
  const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
  return await vscode.window.withProgress(options, (_, token) => {
    const child = start(program, args, cwd);
    token.onCancellationRequested(() => child.kill());
    return outcomeOf(child);
  });
}

export function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Shows the first error, and offers all that was printed. */
export async function showFailure(what: string, outcome: Outcome, log: vscode.OutputChannel): Promise<void> {
  log.append(outcome.stderr);
  const cause = /^error(?:\[[\w-]+\])?: (.*)/m.exec(outcome.stderr)?.[1] ?? `it ended with status ${outcome.status}`;
  // A notice makes a link of [text](command:...), and the cause may quote a file's name.
  if (await vscode.window.showErrorMessage(`${what}: ${plain(cause)}`, "Show Details")) log.show();
}

/** For a notice, with nothing in it that would become a link. */
export function plain(text: string): string {
  return text.replaceAll("](", "] (");
}
