// Makes shadewright.vsix. With a program, the package carries it, and TARGET (such as win32-x64) says where that runs.
// Usage: npm run pack -- [PROGRAM [TARGET]]

import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import process from "node:process";
import { build } from "esbuild";

const [program, target] = process.argv.slice(2);
rmSync("bin", { recursive: true, force: true });
mkdirSync("bin");
if (program) {
  const name = program.endsWith(".exe") ? "shadewright.exe" : "shadewright";
  copyFileSync(resolve(process.env.INIT_CWD ?? ".", program), join("bin", name));
}

const { metafile } = await build({
  entryPoints: ["src/extension.ts"],
  outfile: "dist/extension.js",
  external: ["vscode"],
  platform: "node",
  target: "node20",
  bundle: true,
  minify: true,
  metafile: true,
});

// The licences of the packages in the bundle go with it.
const packages = new Set(Object.keys(metafile.inputs).flatMap((path) => path.match(/^.*node_modules\/[^/]+/) ?? []));
const licences = [...packages].map((folder) => {
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  return `${basename(folder)}\n\n${readFileSync(join(folder, file), "utf8")}`;
});
const own = ["MIT", "APACHE"].map((name) => readFileSync(`../../LICENSE-${name}`, "utf8"));
writeFileSync("LICENSE.txt", ["Shadewright, under either of the next two", ...own, ...licences].join("\n\n"));

const options = ["--no-dependencies", "--allow-missing-repository", "--allow-unused-files-pattern"];
const vsce = ["exec", "--yes", "--", "@vscode/vsce@3.9", "package", "--out", "shadewright.vsix", ...options];
execFileSync(process.execPath, [process.env.npm_execpath, ...vsce, ...(target ? ["--target", target] : [])], {
  stdio: "inherit",
});
