// Tells retrial of the secrets that only Playwright's processes can see.
'use strict';
const link = require('./link.cjs');

/** @type {Map<string, string | undefined>} */
const told = new Map();

/**
 * Reports what is new in the environment, which a config, a set-up or a test may have added to.
 * @param {(message: object) => void} send
 */
function tellVariables(send) {
  const changed = Object.entries(process.env).filter(([name, value]) => told.get(name) !== value);
  for (const [name, value] of changed) told.set(name, value);
  if (changed.length) send({ type: 'variables', variables: Object.fromEntries(changed) });
}

/** @param {any} params of a call that starts a browser, a context or a context for requests */
function tellOptions({ httpCredentials, proxy, storageState, extraHTTPHeaders }) {
  for (const { password } of [httpCredentials ?? [], proxy ?? []].flat()) {
    if (password) link.send({ type: 'secret', text: password });
  }
  if (storageState || extraHTTPHeaders) link.send({ type: 'mayHoldSecrets', text: JSON.stringify([storageState, extraHTTPHeaders]) });
}

module.exports = { tellVariables, tellOptions };
