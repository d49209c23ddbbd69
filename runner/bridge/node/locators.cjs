// Locators as their author wrote them, and where.
'use strict';

const ENTER_FRAME = 'internal:control=enter-frame >> ';
const MAKERS = ['locator', 'filter', 'first', 'last', 'nth', 'and', 'or'];
const ACTIONS = ['click', 'dblclick', 'hover', 'tap', 'fill', 'type', 'press', 'check', 'uncheck', 'selectOption', 'setInputFiles',
  'focus', 'dragTo'];
const READS = ['_expect', 'waitFor', 'textContent', 'innerText', 'innerHTML', 'inputValue', 'getAttribute', 'isVisible', 'isHidden',
  'isChecked', 'isEnabled', 'isDisabled', 'isEditable', 'count', 'allTextContents', 'allInnerTexts', 'evaluate', 'boundingBox'];
const GETTERS = {
  role: 'getByRole', label: 'getByLabel', text: 'getByText', placeholder: 'getByPlaceholder', testId: 'getByTestId',
  alt: 'getByAltText', title: 'getByTitle', css: 'locator',
};

/** @type {WeakMap<object, Error | undefined>} where each locator was made */
const origins = new WeakMap();
/** @type {Map<string, Error | undefined>} the origins of locators whose calls are on their way, by selector */
const acting = new Map();
/** @type {Map<string, Error | undefined>} the origins of the latest locators, by selector */
const latest = new Map();
const MAX_LATEST = 2000;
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
 * Returns the selector for a locator that the engine has suggested.
 * @param {import('playwright-core').Frame} frame
 * @param {any} suggestion
 * @returns {string}
 */
function selectorOf(frame, suggestion) {
  /** @type {(suggestion: any) => any} */
  const build = ({ kind, value, name, exact, hasText, nth, within }) => {
    let locator = (within ? build(within) : frame)[GETTERS[/** @type {keyof typeof GETTERS} */ (kind)]](value.text, { name: name?.text, exact });
    if (hasText) locator = locator.filter({ hasText: hasText.text });
    return typeof nth === 'number' ? locator.nth(nth) : locator;
  };
  return /** @type {any} */ (own(() => build(suggestion)))._selector;
}

/**
 * Returns the attribute that getByTestId reads in this suite.
 * @param {import('playwright-core').Frame} frame
 * @returns {string | undefined}
 */
function testIdAttribute(frame) {
  return /** @type {any} */ (own(() => frame.getByTestId('x')))._selector?.match(/\[([\w:-]+)=/)?.[1];
}

/**
 * Returns a selector in the syntax of a test.
 * @param {import('playwright-core').Frame} frame
 * @param {string} selector
 */
function describe(frame, selector) {
  try {
    return String(make(frame, selector.replace(/ >> internal:describe="(?:[^"\\]|\\.)*"/g, '')));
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
 * Notes from now on where each locator is made, and which of them acts: two page objects may hold the same selector.
 * @param {import('playwright-core').Frame} frame
 */
function follow(frame) {
  if (following) return;
  following = true;
  const locator = frame.locator('x');
  for (const sample of [frame, locator, frame.frameLocator('x')]) {
    wrap(sample, MAKERS, (_, call) => {
      const made = call();
      if (ours || !made?._selector) return made;
      origins.set(made, stackHere());
      latest.delete(made._selector);
      latest.set(made._selector, origins.get(made));
      if (latest.size > MAX_LATEST) latest.delete(latest.keys().next().value ?? '');
      return made;
    });
  }
  wrap(locator, ['describe'], ([plain], call) => {
    const made = call();
    origins.set(made, origins.get(plain));
    return made;
  });
  wrap(locator, [...ACTIONS, ...READS], (involved, call) => {
    for (const one of involved) if (origins.has(one)) acting.set(one._selector, origins.get(one));
    // That of a read is taken only if its locator has been healed.
    if (acting.size > MAX_LATEST) acting.delete(acting.keys().next().value ?? '');
    return call();
  });
}

/**
 * Wraps methods of an object's class.
 * @param {object} sample
 * @param {string[]} names
 * @param {(involved: any[], call: () => any) => unknown} around gets the receiver and the arguments
 */
function wrap(sample, names, around) {
  const prototype = Object.getPrototypeOf(sample);
  for (const name of names.filter(method => typeof prototype[method] === 'function')) {
    const original = prototype[name];
    prototype[name] = function (/** @type {any[]} */ ...args) {
      return around([this, ...args], () => original.apply(this, args));
    };
  }
}

/**
 * Returns, once, where the locator that has just begun to act was made. page.click(selector) has none.
 * @param {string} selector
 */
function takeOrigin(selector) {
  const origin = acting.get(selector);
  acting.delete(selector);
  return origin;
}

/**
 * Returns the stacks at which a selector, and each that it was built on, was last made.
 * @param {string} selector
 */
function stacksOf(selector) {
  return [...latest].filter(([part]) => selector.includes(part)).slice(-10).map(([, origin]) => origin?.stack).join('\n');
}

module.exports = { make, selectorOf, stacksOf, testIdAttribute, describe, framePart, stackHere, follow, takeOrigin };
