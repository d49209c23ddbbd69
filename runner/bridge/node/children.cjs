// The processes that Playwright's runner starts, and how the runner is stopped.
'use strict';
const settings = require('./settings.cjs');

/** @typedef {import('node:child_process').ChildProcess} ChildProcess */

/** @type {Set<ChildProcess>} */
const workers = new Set();
/** @type {(() => void) | undefined} A stop that waits for a sign that tests are still to run. */
let pending;

/**
 * Web servers run in process groups of their own, which would outlive a runner that is killed.
 * @param {(pid: number | undefined, alive: boolean) => void} tell
 */
function follow(tell) {
  require('node:diagnostics_channel').subscribe?.('child_process', (/** @type {any} */ message) => {
    /** @type {ChildProcess} */
    const child = message.process;
    child.once('spawn', () => {
      tell(child.pid, true);
      if (!child.connected || !child.spawnargs.some(arg => arg.startsWith(settings.home))) return;
      workers.add(child.once('exit', () => workers.delete(child)));
      testsGoOn();
    });
    child.once('close', () => tell(child.pid, false));
  });
}

/** Stops the runner as Ctrl-C does. */
function interrupt() {
  if (!process.emit('SIGINT', 'SIGINT')) process.exit(130);
}

/**
 * Stops the tests and spares the global teardown. An interrupt would cut a teardown that has begun, and none
 * begins while a worker is left.
 * @param {number} workerLimit milliseconds until the workers are killed
 */
function stopTests(workerLimit) {
  pending = () => {
    pending = undefined;
    interrupt();
    setTimeout(() => workers.forEach(worker => worker.kill('SIGKILL')), workerLimit).unref();
  };
  if (workers.size) pending();
}

function testsGoOn() {
  pending?.();
}

module.exports = { follow, interrupt, stopTests, testsGoOn };
