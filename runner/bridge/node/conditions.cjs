// Asks a page again for what a step waited for, without sending it any input.
'use strict';
const { setTimeout: sleep } = require('node:timers/promises');
const locators = require('./locators.cjs');
const probe = require('./probe.cjs');
const settings = require('./settings.cjs');
const { clip } = require('./steps.cjs');

/** @typedef {import('./steps.cjs').Step} Step */

const LOOK_MS = 5000;
/** Calls that only wait, and actions that Playwright can try without making them. */
const WAITS = /^(expect|waitForSelector|waitForFunction)$/;
const HAS_TRIAL = /^(click|dblclick|hover|tap|check|uncheck|dragAndDrop)$/;
const WAITS_FOR_URL = /waitForURL|waitForNavigation|wait for navigation/i;

/**
 * Returns the way to ask whether a failed step's condition holds now. Its answer is null if that cannot be told.
 * @param {InstanceType<typeof import('./steps.cjs').Steps>} steps
 * @param {Step | undefined} step
 * @returns {() => Promise<boolean | null>}
 */
function of(steps, step) {
  const { lastRead } = steps;
  const url = step?.page?.url();
  return async () => {
    if (!step) return null;
    // When a test's time runs out, the call that it was in goes on.
    const wentThrough = () => step.waited !== undefined && !step.error;
    if (step.call) return wentThrough() || await callHolds(step) || wentThrough() || (canAskAgain(step) ? false : null);
    await sleep(settings.renderTime);
    if (wentThrough()) return true;
    if (WAITS_FOR_URL.test(step.facts.title)) return step.page?.url() === url ? false : null;
    // The code of expect.poll and toPass cannot be run again. If what it read last is still the same, it would fail again.
    return step.facts.assertion && lastRead && lastRead.started > step.started && await isUnchanged(lastRead) ? false : null;
  };
}

/** @param {Step} step */
function canAskAgain({ frame, selector, call }) {
  return Boolean(frame && (selector || WAITS.test(call?.method ?? '')));
}

/** @param {Step} step */
async function callHolds(step) {
  const { frame, selector, call } = step;
  if (!frame || !call || !canAskAgain(step)) return false;
  if (call.method === 'expect') return assert(frame, call.params, settings.renderTime);
  if (WAITS.test(call.method) || HAS_TRIAL.test(call.method)) {
    const params = HAS_TRIAL.test(call.method) ? { ...call.params, trial: true } : call.params;
    return repeat(frame, call.method, params, settings.renderTime).then(() => true, () => false);
  }
  await repeat(frame, 'waitForSelector', { selector, state: step.facts.acts ? 'visible' : 'attached' }, settings.renderTime).catch(() => {});
  const { count, hidden, disabled, readOnly } = await examine(frame, selector ?? '');
  return count === 1 && !(step.facts.acts && (hidden || disabled || readOnly && call.method === 'fill'));
}

/** @param {Step} read */
async function isUnchanged({ frame, call, error, result }) {
  if (!frame || !call) return false;
  if (call.method === 'expect') return Boolean(error) && !await assert(frame, call.params, 1);
  return repeat(frame, call.method, call.params, 1).then(value => JSON.stringify(value) === result, () => Boolean(error));
}

/**
 * Makes a call of the protocol with another timeout, which some versions take as a parameter and some as an option.
 * @param {any} frame
 * @param {string} method
 * @param {object} params
 * @param {number} timeout
 * @returns {Promise<any>}
 */
function repeat(frame, method, params, timeout) {
  return probe.quietly(frame, timeout + LOOK_MS, () => frame._channel[method]({ ...params, timeout }, { timeout }));
}

/**
 * Tells whether an assertion holds. Some versions answer that it does not, and some throw.
 * @param {import('playwright-core').Frame} frame
 * @param {any} params of an expect call
 * @param {number} timeout
 */
function assert(frame, params, timeout) {
  return repeat(frame, 'expect', params, timeout).then(result => result?.matches !== Boolean(params.isNot), () => false);
}

/**
 * Returns a failed assertion's parameters if it wants words that the page did not show before the latest action.
 * @param {Step} step
 * @returns {Promise<object | undefined>}
 */
async function absentBefore({ frame, selector, call }) {
  if (!frame || call?.method !== 'expect' || call.params.isNot || !/^to\.(have\.text|contain\.text|be\.visible|be\.attached)/.test(call.params.expression)) {
    return undefined;
  }
  const sought = [...(selector ?? '').matchAll(/(?:internal:(?:has-)?text|\[name)=("(?:[^"\\]|\\.)*")/g)].map(([, quoted]) => quoted.slice(1, -1));
  const words = [...sought, ...(call.params.expectedText ?? []).map((/** @type {any} */ text) => text.string)].filter(Boolean);
  return await probe.lackedBefore(frame, selector ?? '', words).catch(() => false) ? call.params : undefined;
}

/**
 * Tells the state of what a selector matches.
 * @param {import('playwright-core').Frame} frame
 * @param {string} selector
 * @returns {Promise<{count?: number, hidden?: boolean, disabled?: boolean, readOnly?: boolean, error?: string}>}
 */
async function examine(frame, selector) {
  const locator = locators.make(frame, selector);
  /** @param {() => Promise<boolean>} state */
  const not = state => probe.quietly(frame, LOOK_MS, state).then(holds => !holds, () => undefined);
  try {
    const count = await probe.quietly(frame, LOOK_MS, () => locator.count());
    if (count !== 1) return { count };
    const [hidden, disabled, readOnly] = await Promise.all([
      not(() => locator.isVisible()),
      not(() => locator.isEnabled({ timeout: LOOK_MS })),
      not(() => locator.isEditable({ timeout: LOOK_MS })),
    ]);
    return { count, hidden, disabled, readOnly };
  } catch (error) {
    return { error: clip(/** @type {Error} */ (error).message).replace(/^\w+\.\w+: /, '') };
  }
}

module.exports = { of, assert, absentBefore, examine };
