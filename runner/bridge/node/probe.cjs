// Looks into a page without showing in the test's steps or trace. Every look has a deadline.
'use strict';
const fs = require('node:fs');
const path = require('node:path');
const locators = require('./locators.cjs');
const settings = require('./settings.cjs');

/** @typedef {import('playwright-core').Frame} Frame */
/** @typedef {{method?: string, argument?: unknown, ofElements?: boolean, onMatches?: boolean, mark?: number, testId?: string, lacked?: string[], source?: string} & Wanted} Request */
/** @typedef {{snapshot?: boolean, settled?: string, secret?: boolean, keepText?: boolean}} Wanted */

const ENGINE_MS = 5000;
const MARK = 'data-retrial-healed';

/** The error of a look that had no answer in time. */
class NoAnswer extends Error {}

/**
 * @template T
 * @param {any} owner any of Playwright's objects
 * @param {number} ms
 * @param {() => Promise<T>} call
 * @returns {Promise<T>}
 */
function quietly(owner, ms, call) {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new NoAnswer(`the page did not answer within ${ms} ms`)), ms);
    // Older versions take `true` here, and are content with anything truthy.
    owner._wrapApiCall(call, { internal: true }).then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/**
 * Runs in the page. It answers in JSON, which Playwright carries much faster than objects.
 * @param {Node | Node[]} given
 * @param {Request} request
 */
async function inPage(given, request) {
  const elements = Array.isArray(given) ? given : [given];
  const key = Symbol.for('retrial.engine');
  // oxlint-disable-next-line no-eval -- Playwright has just made this function in the same way
  if (request.source && !(key in globalThis)) Object.defineProperty(globalThis, key, { value: globalThis.eval(request.source) });
  const engine = /** @type {any} */ (globalThis)[key];
  if (!engine && (request.method || request.snapshot || request.secret || request.mark !== undefined)) return '';
  const kept = /** @type {any} */ (globalThis)[Symbol.for('retrial.text')];
  const plain = (/** @type {string} */ text) => text.replace(/\s+/g, ' ').trim().toLowerCase();
  if (request.lacked) return JSON.stringify(kept !== undefined && request.lacked.some(words => !plain(kept).includes(plain(words))));
  if (request.testId) engine.useTestId(request.testId);
  if (request.onMatches) request.argument = Object.assign({ elements }, request.argument);
  if (request.method) return JSON.stringify(await engine[request.method](request.ofElements ? elements : request.argument) ?? null);
  if (request.mark !== undefined) {
    engine.element(request.mark).setAttribute('data-retrial-healed', request.argument);
    return 'null';
  }
  const [first] = elements;
  if (!first) return '{"count":0}';
  if (request.keepText) Object.defineProperty(globalThis, Symbol.for('retrial.text'), { value: document.body?.innerText, configurable: true });
  const password = request.secret && engine.isSecretField(first);
  let snapshot;
  try {
    snapshot = request.snapshot ? await engine.snapshot(first, undefined, request.settled) : undefined;
  } catch {
    // Without a fingerprint there is no heal, and nothing else is lost.
  }
  return JSON.stringify({ count: elements.length, password, snapshot });
}

/** @type {WeakMap<Frame, string>} */
const visited = new WeakMap();

/** @type {string | undefined} */
let source;

/**
 * The engine travels as an argument, since Playwright compiles each function that it is given before it sends it.
 * @param {Request} request
 */
function withEngine(request) {
  return { ...request, source: source ??= fs.readFileSync(path.join(settings.folder, 'engine.js'), 'utf8') };
}

/**
 * @param {Frame} frame
 * @param {string} selector
 * @param {Request} request
 * @param {number} ms
 * @returns {Promise<any>}
 */
function evaluate(frame, selector, request, ms) {
  const locator = locators.make(frame, selector);
  // A frame at a new address probably lacks the engine, which is too large to be sent on the off chance.
  const fresh = (request.method || request.snapshot || request.secret) && !locators.framePart(selector) && visited.get(frame) !== frame.url();
  if (fresh) visited.set(frame, frame.url());
  return quietly(frame, ms, async () =>
    JSON.parse(!fresh && await locator.evaluateAll(inPage, request) || await locator.evaluateAll(inPage, withEngine(request))));
}

/**
 * Tells what a selector matches now.
 * @param {Frame} frame
 * @param {string} selector
 * @param {Wanted} wanted
 * @param {number} ms
 * @returns {Promise<{count: number, password?: boolean, snapshot?: unknown}>}
 */
function look(frame, selector, wanted, ms) {
  return evaluate(frame, selector, wanted, ms);
}

/**
 * Tells whether what is typed into an element is secret.
 * @param {import('playwright-core').ElementHandle} handle
 * @returns {Promise<boolean>}
 */
function isSecret(handle) {
  return quietly(handle, ENGINE_MS, async () => JSON.parse(await handle.evaluate(inPage, withEngine({ secret: true }))).password);
}

/**
 * Tells whether the text that a look kept lacks any of these words.
 * @param {Frame} frame
 * @param {string} selector one that leads to the frame
 * @param {string[]} words
 * @returns {Promise<boolean>}
 */
function lackedBefore(frame, selector, words) {
  return evaluate(frame, rootOf(selector), { lacked: words }, ENGINE_MS);
}

/**
 * Returns the engine of the frame that a selector leads to.
 * @param {Frame} frame
 * @param {string} selector
 * @param {number} [ms]
 * @returns {import('./link.cjs').Serve}
 */
function engine(frame, selector, ms = ENGINE_MS) {
  return (method, argument) => evaluate(frame, rootOf(selector), { method, argument, testId: locators.testIdAttribute(frame) }, ms);
}

/**
 * @param {Frame} frame
 * @param {string} selector
 * @returns {Promise<unknown[]>} the engine's description of each element that the selector matches
 */
function describeMatches(frame, selector) {
  return evaluate(frame, selector, { method: 'describeMatches', ofElements: true, testId: locators.testIdAttribute(frame) }, ENGINE_MS);
}

/**
 * Calls an engine method with the elements that a selector matches now.
 * @param {Frame} frame
 * @param {string} selector
 * @param {string} method
 * @param {object} argument
 * @param {number} ms
 */
function onMatches(frame, selector, method, argument, ms) {
  return evaluate(frame, selector, { method, argument, onMatches: true }, ms);
}

/**
 * Returns the frame of an iframe element that the engine holds.
 * @param {Frame} frame
 * @param {number} held
 * @param {number} ms
 * @returns {Promise<Frame>}
 */
function heldFrame(frame, held, ms) {
  return quietly(frame, ms, async () => {
    const handle = await frame.evaluateHandle(id => /** @type {any} */ (globalThis)[Symbol.for('retrial.engine')].element(id), held);
    const inner = await handle.asElement()?.contentFrame();
    await handle.dispose();
    return inner ?? Promise.reject(new Error('the frame is gone'));
  });
}

/** @param {string} selector */
function rootOf(selector) {
  return locators.framePart(selector) + 'xpath=/*';
}

let marks = 0;

/**
 * Marks an element that the engine holds, and returns a selector for it.
 * @param {Frame} frame
 * @param {string} selector one that leads to the element's frame
 * @param {number} held
 */
async function mark(frame, selector, held) {
  const value = ++marks;
  await evaluate(frame, rootOf(selector), { mark: held, argument: value }, ENGINE_MS);
  return `${locators.framePart(selector)}[${MARK}="${value}"]`;
}

/**
 * @param {Frame} frame
 * @param {string} marked what mark returned
 */
function unmark(frame, marked) {
  const locator = locators.make(frame, marked);
  return quietly(frame, 1000, () => locator.evaluateAll((all, name) => all.forEach(one => one.removeAttribute(name)), MARK))
    .catch(() => {});
}

/**
 * @param {import('playwright-core').Page} page
 * @param {number} ms
 * @param {boolean} [fullPage]
 * @returns {Promise<string | undefined>} a PNG in base64
 */
function screenshot(page, ms, fullPage) {
  return quietly(page, ms + 200, () => page.screenshot({ timeout: ms, caret: 'initial', scale: 'css', fullPage }))
    .then(png => png.toString('base64'), () => undefined);
}

module.exports = { NoAnswer, quietly, look, describeMatches, isSecret, lackedBefore, engine, onMatches, heldFrame, mark, unmark, screenshot };
