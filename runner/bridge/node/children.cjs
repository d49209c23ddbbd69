// The processes that Playwright's runner starts, and how the runner is stopped.
'use strict';
const settings = require('./settings.cjs');

/** @typedef {import('node:child_process').ChildProcess} ChildProcess */

/** @type {Set<ChildProcess>} */
const workers = new Set();
/** @type {Set<ChildProcess>} the other children that are alive */
const others = new Set();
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
      const isWorker = child.connected && child.spawnargs.some(arg => arg.startsWith(settings.home));
      const kind = isWorker ? workers : others;
      kind.add(child.once('exit', () => kind.delete(child)));
      if (isWorker) testsGoOn();
    });
    child.once('close', () => tell(child.pid, false));
  });
}

/**
 * Takes what is running when the tests are about to begin for the suite's servers: Playwright's webServer, or what a
 * global set-up has started.
 * @param {() => void} started
 * @param {(how: string) => void} died
 * @param {(command: string, text: string) => void} printed
 */
function followServers(started, died, printed) {
  for (const server of others) {
    started();
    // A stream that nobody reads yet is left alone, since listening would take its data from a later reader.
    for (const stream of [server.stdout, server.stderr]) {
      if (stream?.readableFlowing) stream.on('data', data => printed(server.spawnargs.at(-1) ?? '', String(data)));
    }
    server.once('exit', (code, signal) => workers.size && died(signal ? `signal: ${signal}` : `exit status ${code}`));
  }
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

module.exports = { follow, followServers, interrupt, stopTests, testsGoOn };
