// Reports a page's WebSockets.
'use strict';
const fs = require('node:fs');
const path = require('node:path');
const link = require('./link.cjs');
const probe = require('./probe.cjs');
const running = require('./running.cjs');
const settings = require('./settings.cjs');
const { clip } = require('./steps.cjs');

/** @typedef {import('playwright-core').Page} Page */

const ANSWER_MS = 5000;

/** @type {string | undefined} */
let script;
/** @type {WeakSet<Page>} */
const withSockets = new WeakSet();
let ids = 0;

/**
 * Has each document of a context note the sockets that are cut off.
 * @param {import('playwright-core').BrowserContext} context
 */
function prepare(context) {
  const content = script ??= fs.readFileSync(path.join(settings.folder, 'sockets.js'), 'utf8');
  probe.quietly(context, ANSWER_MS, () => context.addInitScript({ content })).catch(() => {});
}

/**
 * @param {import('playwright-core').WebSocket} socket
 * @param {Page} page
 * @param {string} pageID
 */
function follow(socket, page, pageID) {
  const request = `socket${++ids}`;
  const tell = (/** @type {object} */ event) => running.attempt?.send({ ...event, request });
  withSockets.add(page);
  tell({ type: 'socket', page: pageID, url: clip(socket.url(), 8000) });
  socket.on('socketerror', error => tell({ type: 'socket', error: clip(error) }));
  for (const sent of [true, false]) {
    socket.on(/** @type {'framesent'} */ (sent ? 'framesent' : 'framereceived'), ({ payload }) => {
      if (!link.congested()) tell({ type: 'frame', sent, data: Buffer.from(payload).subarray(0, settings.maxBody).toString('base64') });
    });
  }
  socket.on('close', () => tell({ type: 'requestEnded' }));
}

/**
 * @param {Page} page
 * @returns {Promise<unknown> | undefined} the list of its sockets that were cut off
 */
function cutOff(page) {
  // Stock Firefox reports no sockets to Playwright, only their handshakes.
  if (!withSockets.has(page) && page.context().browser()?.browserType().name() !== 'firefox') return undefined;
  return probe.quietly(page, ANSWER_MS, () => page.evaluate(settings.cutSockets)).catch(() => undefined);
}

module.exports = { prepare, follow, cutOff };
