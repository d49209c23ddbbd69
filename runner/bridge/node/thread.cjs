// The reporter's connection to retrial. It also cleans up when retrial is killed, which the runner's main thread
// may be too busy to notice.
'use strict';
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { parentPort, workerData: answer } = require('node:worker_threads');
const link = require('./link.cjs');
const settings = require('./settings.cjs');

const GRACE_MS = 2500;

/** @type {Set<number>} */
const children = new Set();

const socket = link.connect(message => message.stop ? parentPort?.postMessage(message) : reply(message.retry), lost);

parentPort?.on('message', message => {
  if (message.type === 'child') children[message.alive ? 'add' : 'delete'](message.pid);
  if (!socket.destroyed) socket.write(JSON.stringify(message) + '\n');
  else if (message.type === 'exit') killAll();
  else if (message.ask) reply(false);
});

/** @param {boolean} yes */
function reply(yes) {
  Atomics.store(answer, 0, yes ? 2 : 1);
  Atomics.notify(answer, 0);
}

function lost() {
  fs.rm(path.dirname(settings.folder), { recursive: true, force: true }, () => {});
  reply(false);
  parentPort?.postMessage({ stop: true });
  setTimeout(killAll, GRACE_MS);
}

/** Ends the web servers, and then the runner with its workers. Browsers end with the worker that drives them. */
function killAll() {
  for (const pid of [...children, process.pid]) {
    try {
      if (process.platform === 'win32') spawnSync('taskkill', ['/pid', String(pid), '/T', '/F']);
      else process.kill(-pid, 'SIGKILL');
    } catch {
      // It leads no process group.
    }
  }
  process.kill(process.pid, 'SIGKILL');
}
