// In an experiment: lends retrial a DevTools session with each page, and lets it make a step wait. What is done with
// them is decided there.
'use strict';
const link = require('./link.cjs');
const pages = require('./pages.cjs');
const probe = require('./probe.cjs');

/** @typedef {import('./attempt.cjs').Attempt} Attempt */
/** @typedef {import('playwright-core').Page} Page */

const CALL_MS = 60_000;
/** Other tests may run during a pause. */
const LONGEST_PAUSE_MS = 3_600_000;

/** @type {WeakMap<object, {attempt: Attempt, ready: Promise<unknown>}>} by page, and by context for its popups */
const lent = new WeakMap();

/**
 * Returns when a step may go on.
 * @param {Attempt} attempt
 * @param {import('./steps.cjs').Step} step
 */
async function beforeStep(attempt, step) {
  const ready = step.page ? lend(attempt, step.page) : undefined;
  await attempt.excludeFromTestTimeout(Promise.resolve(ready).then(() => attempt.ask({ type: 'beforeStep', id: step.facts.id })), LONGEST_PAUSE_MS);
  step.started = performance.now();
}

/**
 * Resolves when the page is under the experiment's conditions, or cannot be.
 * @param {Attempt} attempt
 * @param {Page} page
 */
function lend(attempt, page) {
  const context = page.context();
  if (lent.get(context)?.attempt !== attempt) {
    lent.set(context, { attempt, ready: Promise.resolve() });
    context.on('page', popup => attempt.over || lend(attempt, popup));
  }
  if (lent.get(page)?.attempt !== attempt) {
    // Only Chromium has such sessions. Without one, retrial reports that the conditions were not applied.
    lent.set(page, { attempt, ready: new Promise(resolve => void relay(attempt, page, resolve).then(resolve, resolve)) });
  }
  return lent.get(page)?.ready;
}

/**
 * Passes commands and events on until the attempt is over.
 * @param {Attempt} attempt
 * @param {Page} page
 * @param {(value?: unknown) => void} ready
 */
async function relay(attempt, page, ready) {
  const session = await probe.quietly(page, CALL_MS, () => page.context().newCDPSession(page));
  /** @param {object} message */
  const tell = message => attempt.send({ type: 'devtools', page: pages.idOf(page), ...message });
  /** @type {Record<string, (argument: any) => void>} */
  const orders = {
    ready,
    listen: (/** @type {any[]} */ events) => events.forEach(method => session.on(method, result => tell({ method, result }))),
    send: ({ id, method, params }) => void probe.quietly(page, CALL_MS, () => session.send(method, params))
      .then(result => tell({ id, result }), error => tell({ id, error: String(error?.message) })),
  };
  await attempt.ask({ type: 'relay', page: pages.idOf(page) }, async (order, argument) => link.safely(() => orders[order](argument)));
  if (!page.isClosed()) await probe.quietly(page, CALL_MS, () => session.detach());
}

module.exports = { beforeStep };
