#!/usr/bin/env node
// Runs this platform's retrial as if it had been started directly: with the same input, output, signals and exit code.
"use strict";
const { spawn } = require("node:child_process");
const { constants } = require("node:os");

/** retrial's exit code for a run that judged nothing because of its environment. */
const EXIT_ENVIRONMENT = 3;

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(message);
  process.exit(EXIT_ENVIRONMENT);
}

function findProgram() {
  const name = `retrial-${process.platform}-${process.arch}`;
  const { version, optionalDependencies } = require(`${__dirname}/package.json`);
  if (!optionalDependencies[name]) fail(`this retrial has no package for ${process.platform} on ${process.arch}\n  build it from its source`);
  try {
    return require.resolve(`${name}/bin/retrial${process.platform === "win32" ? ".exe" : ""}`);
  } catch {
    return fail(
      `retrial's program is in the package ${name}, which is not installed\n` +
        `  npm takes ${name}-${version}.tgz from beside retrial's own package, unless optional ones are omitted; or install it yourself`,
    );
  }
}

const program = findProgram();
/** @type {NodeJS.Signals[]} */
const signals = process.platform === "win32" ? ["SIGINT", "SIGBREAK"] : ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];
// On Windows the console tells the program itself, and kill() would end it before it has written its reports.
for (const signal of signals) process.on(signal, () => process.platform !== "win32" && child.kill(signal));
const child = spawn(program, process.argv.slice(2), { stdio: "inherit" });
child.on("error", (error) => fail(`${program} cannot be started: ${error.message}`));
child.on("exit", (code, signal) => {
  if (!signal) process.exit(code);
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
  process.exit(128 + constants.signals[signal]); // for a signal that does not end Node
});

// npx starts this through a shell and passes signals to that. Debian's sh dies of them, and passes nothing on.
if (process.env.npm_command === "exec" && /^\W?retrial\W?$/.test(process.env.npm_lifecycle_script ?? "")) {
  const shell = process.ppid;
  const watch = setInterval(() => {
    if (process.ppid === shell) return;
    clearInterval(watch);
    child.kill("SIGTERM");
  }, 200);
}
