// Locators as their author wrote them, and where.
'use strict';

const ENTER_FRAME = 'internal:control=enter-frame >> ';
const MAX_ORIGINS = 5000;
const MAKERS = ['locator', 'filter', 'first', 'last', 'nth', 'and', 'or'];

/** @type {Map<string, {stack?: string}>} */
const origins = new Map();
let following = false;
let ours = false;

/**
 * Makes a locator without noting it as the author's.
 * @param {() => import('playwright-core').Locator} maker
 */
function own(maker) {
  ours = true;
  try {
    return maker();
  } finally {
    ours = false;
  }
}

/**
 * @param {import('playwright-core').Frame} frame
 * @param {string} selector
 */
function make(frame, selector) {
  return own(() => frame.locator(selector));
}

/**
 * Returns the attribute that getByTestId reads in this suite.
 * @param {import('playwright-core').Frame} frame
 * @returns {string | undefined}
 */
function testIdAttribute(frame) {
  return /** @type {any} */ (own(() => frame.getByTestId('x')))._selector?.match(/\[([\w:-]+)=/)?.[1];
}

/** @param {string} selector */
function undescribed(selector) {
  return selector.replace(/ >> internal:describe="(?:[^"\\]|\\.)*"/g, '');
}

/**
 * Returns a selector in the syntax of a test.
 * @param {import('playwright-core').Frame} frame
 * @param {string} selector
 */
function describe(frame, selector) {
  try {
    return String(make(frame, undescribed(selector)));
  } catch {
    return selector; // it is not valid, as the call is about to say
  }
}

/**
 * Returns the part of a selector that leads to the frame in which its element lies.
 * @param {string} selector
 */
function framePart(selector) {
  const at = selector.lastIndexOf(ENTER_FRAME);
  return at < 0 ? '' : selector.slice(0, at + ENTER_FRAME.length);
}

/** A stack costs little until it is read, and only a heal reads it. */
function stackHere() {
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = 100;
  const error = new Error();
  Error.stackTraceLimit = limit;
  return error;
}

/**
 * Notes from now on where each locator is made.
 * @param {import('playwright-core').Frame} frame
 */
function follow(frame) {
  if (following) return;
  following = true;
  for (const sample of [frame, frame.locator('x'), frame.frameLocator('x')]) {
    const prototype = Object.getPrototypeOf(sample);
    for (const name of MAKERS.filter(maker => typeof prototype[maker] === 'function')) {
      const original = prototype[name];
      prototype[name] = function (/** @type {any[]} */ ...args) {
        const made = original.apply(this, args);
        if (!ours && made?._selector) {
          if (origins.size >= MAX_ORIGINS) origins.clear();
          origins.set(made._selector, stackHere());
        }
        return made;
      };
    }
  }
}

/**
 * Returns the stack at which a selector was last made into a locator.
 * @param {string} selector
 */
function origin(selector) {
  return origins.get(undescribed(selector))?.stack;
}

module.exports = { make, testIdAttribute, describe, framePart, stackHere, follow, origin };
