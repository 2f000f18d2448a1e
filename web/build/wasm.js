// Builds the library as WebAssembly, and puts it, compressed, where the page imports it from.

import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync, constants } from "node:zlib";

const TARGET = "wasm32-unknown-unknown";
const FLAGS = [
  "-Ctarget-feature=+simd128",
  // As large as a main thread's, which the limits on nesting allow for.
  "-Clink-arg=-zstack-size=8388608",
  // `zip` would import the browser's random numbers, which only encryption needs.
  '--cfg=getrandom_backend="unsupported"',
].join(" ");

/** @type {(program: string, ...options: string[]) => string} */
const ask = (program, ...options) => execFileSync(program, options, { encoding: "utf8", maxBuffer: 1 << 26 }).trim();

/** @type {(program: string, ...options: string[]) => void} */
function run(program, ...options) {
  const env = { ...process.env, CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS: FLAGS, SHADEWRIGHT_WITHOUT_ART: "1" };
  const { status, error } = spawnSync(program, options, { stdio: "inherit", env });
  if (error) console.error(`cannot run ${program}: ${error.message}`);
  if (status !== 0) process.exit(1);
}

if (!existsSync(ask("rustc", "--print", "target-libdir", "--target", TARGET))) run("rustup", "target", "add", TARGET);
run("cargo", "build", "--locked", "--package", "shadewright-browser", "--profile", "web", "--target", TARGET);
const built = JSON.parse(ask("cargo", "metadata", "--no-deps", "--format-version", "1")).target_directory;
const module = readFileSync(join(built, TARGET, "web", "shadewright_browser.wasm"));
// Many static hosts would gzip it at best, which leaves a third more.
const packed = brotliCompressSync(module, { params: { [constants.BROTLI_PARAM_LGWIN]: 24 } });
writeFileSync(new URL("../src/library.bin", import.meta.url), packed);
