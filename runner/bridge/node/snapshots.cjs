// Lets retrial copy and photograph the page, at a step or at a failure.
'use strict';
const pages = require('./pages.cjs');
const probe = require('./probe.cjs');
const settings = require('./settings.cjs');

/** @typedef {import('./attempt.cjs').Attempt} Attempt */
/** @typedef {import('./steps.cjs').Step} Step */
/** @typedef {{ms?: number, mark?: string, screenshot?: boolean, fullPage?: boolean, frames?: number[], method?: string, argument?: unknown}} Request */

const LOOK_MS = 2000;

/** The engine's matcher that sees what each of Playwright's does. The first that fits counts. @type {[RegExp, object][]} */
const READERS = [
  [/^to\.(have|contain)\.text\.array/, { name: 'toHaveText', list: true }],
  [/^to\.(have|contain)\.text|^to\.be\.empty/, { name: 'toHaveText' }],
  [/^to\.have\.value$/, { name: 'toHaveValue' }],
  [/^to\.have\.count|^to\.be\.(at|de)tached/, { name: 'toHaveCount' }],
  [/^to\.have\.attribute/, { name: 'toHaveAttribute' }],
  [/^to\.(have|contain)\.class$/, { name: 'toHaveAttribute', attribute: 'class' }],
  [/^to\.have\.id/, { name: 'toHaveAttribute', attribute: 'id' }],
  [/^to\.have\.css/, { name: 'toHaveCSS' }],
  [/^to\.have\.title/, { name: 'toHaveTitle' }],
  [/^to\.have\.url/, { name: 'toHaveURL' }],
  [/^to\.be\.(visible|hidden)/, { name: 'toBeVisible' }],
  [/^to\.be\.(en|dis)abled/, { name: 'toBeEnabled' }],
  [/^to\.be\.(un)?checked/, { name: 'toBeChecked' }],
  [/^to\.be\.(editable|readonly)/, { name: 'toBeEditable' }],
  [/^to\.be\.focused/, { name: 'toBeFocused' }],
];

/**
 * Reports whether retrial may want a step recorded. It has the last word.
 * @param {Attempt} attempt
 * @param {Step} step
 */
function wanted(attempt, { page, facts }) {
  return Boolean((settings.keepAll || attempt.info.retry) && page && facts.place && (facts.acts || facts.assertion));
}

/**
 * Answers a workerPage of snapshots.go.
 * @param {import('playwright-core').Page} page
 * @param {Step | undefined} step
 * @param {Request} request
 * @param {string} [selector] of the target
 */
async function serve(page, step, { ms = LOOK_MS, mark, screenshot, fullPage, frames, method, argument }, selector = step?.selector) {
  if (page.isClosed() || pages.navigating(page)) throw new Error('the page is between documents');
  if (screenshot) return probe.screenshot(page, Math.max(ms, 1), fullPage);
  if (mark) return step?.frame && selector && selector !== ':root' ? probe.onMatches(step.frame, selector, 'markTarget', { verb: mark }, ms) : {};
  let frame = page.mainFrame();
  for (const held of frames ?? []) frame = await probe.heldFrame(frame, held, ms);
  return probe.engine(frame, '', ms)(method ?? '', argument);
}

/**
 * @param {Attempt} attempt
 * @param {Step} step
 * @param {{type: string, text?: string}} message
 * @param {string} [selector]
 */
function offer(attempt, step, message, selector) {
  const page = /** @type {import('playwright-core').Page} */ (step.page);
  return attempt.ask({ ...message, id: step.facts.id }, (_, request) => serve(page, step, /** @type {Request} */ (request), selector));
}

/**
 * @param {Attempt} attempt
 * @param {Step} step
 * @param {string} selector of the element that the action is about to use
 */
async function beforeInput(attempt, step, selector) {
  if (wanted(attempt, step)) await offer(attempt, step, { type: 'beforeInput' }, selector);
}

/**
 * @param {Attempt} attempt
 * @param {Step} step
 * @param {import('./calls.cjs').Call} call
 * @param {any} result of the call. Some versions answer that an assertion does not hold, and some throw.
 */
async function afterCall(attempt, step, { method, params }, result) {
  if (method === 'expect' && result?.matches === Boolean(params.isNot)) return;
  const text = settings.keepAll && method === 'expect' ? await whatItSaw(step, params).catch(() => undefined) : undefined;
  await offer(attempt, step, { type: 'stepPassed', text });
}

/**
 * Playwright does not say what an assertion that passed saw, so the element is read again at once.
 * @param {Step} step
 * @param {any} params of an expect call
 * @returns {Promise<string | undefined>}
 */
async function whatItSaw({ frame, selector }, { expression, expressionArg }) {
  const reader = READERS.find(([fits]) => fits.test(expression))?.[1];
  if (!frame || !reader) return undefined;
  const matchers = [{ expected: [{ text: '0' }], attribute: typeof expressionArg === 'string' ? expressionArg : undefined, ...reader }];
  return (await probe.onMatches(frame, selector || ':root', 'tell', { matchers }, LOOK_MS)).value;
}

module.exports = { wanted, serve, beforeInput, afterCall };
