// The connection to `shadewright lsp`.

import * as vscode from "vscode";
import { type Hover, LanguageClient, RequestType, type TextDocumentPositionParams } from "vscode-languageclient/node";

export const SHADER_LANGUAGES = ["glsl", "gdshader"];
/** Those that have a server of their own. */
const SCRIPT_LANGUAGES = ["lua", "javascript", "javascriptreact", "typescript", "typescriptreact", "html"];

const SELECTOR = [
  ...[...SHADER_LANGUAGES, ...SCRIPT_LANGUAGES].flatMap((language) => [
    { scheme: "file", language },
    { scheme: "untitled", language },
  ]),
  // Another extension may have given these a language of its own.
  { scheme: "file", pattern: "**/*.{glsl,frag,vert,fsh,vsh,gdshader,gdshaderinc,shader,tres,tscn,toml}" },
  // These hold no shader, but a uniform is renamed in their unsaved text.
  { scheme: "file", pattern: "**/*.{gd,gml,cs}" },
];

/** What the command line calls a shader, and the folder of its game. */
export interface Input {
  input: string | null;
  game: string | null;
}

const INPUT = new RequestType<TextDocumentPositionParams, Input, void>("shadewright/input");
const VALUE = new RequestType<TextDocumentPositionParams, Hover | null, void>("shadewright/value");

export function isServed(document: vscode.TextDocument): boolean {
  return vscode.languages.match(SELECTOR, document) > 0;
}

export class Connection {
  private readonly client: LanguageClient;
  private hovers?: vscode.Disposable;

  constructor(
    readonly program: string,
    private readonly settings: () => object,
    log: vscode.LogOutputChannel,
  ) {
    const isScript = (document: vscode.TextDocument) => SCRIPT_LANGUAGES.includes(document.languageId) || /\.(gd|gml|cs)$/.test(document.fileName);
    this.client = new LanguageClient(
      "shadewright",
      "Shadewright",
      { command: program, args: ["lsp", "--stdio"] },
      {
        documentSelector: SELECTOR,
        initializationOptions: settings,
        outputChannel: log,
        middleware: {
          // VS Code takes only one server's tokens for a file, so a script's shaders have a grammar instead.
          provideDocumentSemanticTokens: (document, token, next) => (isScript(document) ? null : next(document, token)),
          // Even an empty list would turn off the swatches that VS Code finds itself.
          provideDocumentColors: async (document, token, next) => {
            const colours = await next(document, token);
            return colours?.length ? colours : null;
          },
          // The library makes an error of "not mine", which would be shown beside the script's own refusal.
          prepareRename: async (document, position, token) => {
            const found = await this.client.sendRequest<Hover["range"] | null>(
              "textDocument/prepareRename",
              this.at(document, position),
              token,
            );
            return this.client.protocol2CodeConverter.asRange(found);
          },
        },
      },
    );
  }

  async start(): Promise<void> {
    await this.client.start();
    // Apart from the usual hover, which then never waits for a picture.
    this.hovers = vscode.languages.registerHoverProvider(SELECTOR, {
      provideHover: async (document, position, token) => {
        const asked = this.client.sendRequest(VALUE, this.at(document, position), token);
        return this.client.protocol2CodeConverter.asHover(await asked.catch(() => null));
      },
    });
  }

  async stop(): Promise<void> {
    this.hovers?.dispose();
    await this.client.dispose().catch(() => undefined);
  }

  async configure(): Promise<void> {
    if (!this.client.isRunning()) return;
    await this.client.sendNotification("workspace/didChangeConfiguration", { settings: this.settings() });
  }

  async input(editor: vscode.TextEditor): Promise<Input | undefined> {
    if (!this.client.isRunning() || !isServed(editor.document)) return undefined;
    return await this.client.sendRequest(INPUT, this.at(editor.document, editor.selection.active)).catch(() => undefined);
  }

  private at(document: vscode.TextDocument, position: vscode.Position): TextDocumentPositionParams {
    return this.client.code2ProtocolConverter.asTextDocumentPositionParams(document, position);
  }
}
