#!/usr/bin/env node
// Runs the binary from this platform's package, which is installed beside this one.
const { spawn } = require("node:child_process");
const { constants } = require("node:os");

const name = `g6-vision-${process.platform}-${process.arch}`;
const fail = (message) => {
  console.error(message);
  process.exit(1);
};

let binary;
try {
  binary = require.resolve(`${name}/bin/g6-vision${process.platform === "win32" ? ".exe" : ""}`);
} catch {
  fail(`The package ${name} is not installed. Install its .tgz file beside g6-vision, or build g6-vision with cargo.`);
}

const child = spawn(binary, process.argv.slice(2), { stdio: "inherit", windowsHide: true });
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
  process.on(signal, () => child.kill(signal));
}
child.on("error", (error) => fail(`${binary} did not start: ${error.message}`));
child.on("exit", (code, signal) => {
  // Whoever started the launcher learns of a crash only if it ends by the same signal.
  if (signal) {
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
  process.exitCode = code ?? 128 + constants.signals[signal];
});
