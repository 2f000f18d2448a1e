#!/usr/bin/env node
// Starts the program, which npm has installed from the package for this platform.

const { spawn } = require("node:child_process");
const { constants } = require("node:os");

/** @returns {string} */
function program() {
  const platform = `${process.platform}-${process.arch}`;
  const file = process.platform === "win32" ? "shadewright.exe" : "shadewright";
  try {
    return require.resolve(`shadewright-${platform}/${file}`);
  } catch {
    console.error(
      `error: the package shadewright-${platform} is not installed. Either optional ` +
        "dependencies were left out, or there is no build for this platform.",
    );
    return process.exit(1);
  }
}

const child = spawn(program(), process.argv.slice(2), { stdio: "inherit" });
// The program removes its half-written files before it exits. On Windows `kill` would not let
// it, and Ctrl-C reaches it anyway.
for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) {
  process.on(signal, () => process.platform === "win32" || child.kill(signal));
}
child.on("error", (error) => {
  console.error(`error: cannot start the program: ${error.message}`);
  process.exit(1);
});
child.on("exit", (status, signal) => {
  process.exitCode = signal ? 128 + constants.signals[signal] : (status ?? 1);
});
