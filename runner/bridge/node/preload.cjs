// Loaded with `node --require` into Playwright's runner, and through it into every worker.
'use strict';
const fs = require('node:fs');
const path = require('node:path');
const vm = require('node:vm');
const { isMainThread } = require('node:worker_threads');

/** @type {Map<string, {exports: any}>} */
const loaded = new Map();

/**
 * Loads one of the scripts beside this one as if it lay inside Playwright. Playwright leaves its own files out
 * of stacks, so steps and errors still point at the user's line.
 * @param {string} name
 * @returns {any}
 */
function load(name) {
  let script = loaded.get(name);
  if (!script) {
    loaded.set(name, script = { exports: {} });
    const source = fs.readFileSync(path.join(__dirname, name), 'utf8');
    const filename = path.join(require('./settings.cjs').home, 'lib', 'retrial', name);
    const resolve = (/** @type {string} */ id) => id.startsWith('./') && id !== './settings.cjs' ? load(id.slice(2)) : require(id);
    vm.compileFunction(source, ['require', 'module'], { filename })(Object.assign(resolve, require), script);
  }
  return script.exports;
}

module.exports = { load };

try {
  if (isMainThread) load('hooks.cjs').install();
} catch {
  // The suite runs without the hooks, and the reporter says so.
}
