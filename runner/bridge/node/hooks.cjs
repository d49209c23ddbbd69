// The two places at which the bridge enters Playwright: the variable that holds the running test, and the
// connection that carries every call to a browser. Both are private, so each is checked before it is used.
'use strict';
const fs = require('node:fs');
const path = require('node:path');
const link = require('./link.cjs');
const settings = require('./settings.cjs');

const state = {
  /** Whether workers tell retrial of their attempts. */
  attempts: false,
  /** Whether this process has begun to load test files. */
  loading: false,
};

let tapped = false;

/** Follows the running test. It does nothing in a process that runs none. */
function install() {
  const file = ['globals.js', 'common/globals.js'].map(name => path.join(settings.home, 'lib', name)).find(fs.existsSync);
  const globals = file && require(file);
  const cached = file && require.cache[require.resolve(file)];
  if (!cached || typeof globals.setCurrentTestInfo !== 'function') return;
  // The module's own exports cannot be replaced.
  cached.exports = Object.defineProperty({
    ...globals,
    setCurrentTestInfo(/** @type {any} */ info) {
      globals.setCurrentTestInfo(info);
      link.safely(() => {
        tap();
        require('./attempt.cjs').follow(info);
      });
    },
    setCurrentlyLoadingFileSuite(/** @type {any} */ suite) {
      state.loading = true;
      globals.setCurrentlyLoadingFileSuite(suite);
    },
  }, '__esModule', { value: true });
  state.attempts = true;
}

/** Routes this process's calls to browsers through calls.cjs. */
function tap() {
  if (tapped) return;
  tapped = true;
  const playwright = require(settings.core);
  const connection = playwright._connection;
  const original = connection?.sendMessageToServer;
  if (typeof original !== 'function' || typeof playwright._wrapApiCall !== 'function') return link.missing('calls');
  require('./own.cjs').watchNodesClients();
  link.safely(require('./bodies.cjs').install);
  const { route } = require('./calls.cjs');
  // Connections to remote browsers are of the same class.
  Object.getPrototypeOf(connection).sendMessageToServer = function (/** @type {any[]} */ ...args) {
    // Early versions pass the object's type before the method.
    const at = typeof args[2] === 'string' ? 3 : 2;
    /** @param {any} params */
    const send = params => original.apply(this, args.map((arg, i) => i === at ? params : arg));
    const call = { owner: args[0], method: args[at - 1], params: args[at] ?? {}, options: args[at + 1], send };
    return link.safely(() => route(call)) ?? original.apply(this, args);
  };
}

module.exports = { state, install, tap };
