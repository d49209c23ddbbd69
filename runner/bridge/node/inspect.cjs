// What a page shows at the moment when its test fails or ends.
'use strict';
const locators = require('./locators.cjs');
const pages = require('./pages.cjs');
const probe = require('./probe.cjs');
const { clip } = require('./steps.cjs');

/** @typedef {import('playwright-core').Page} Page */
/** @typedef {import('./steps.cjs').Step} Step */

const FROZEN_MS = 3000;
const LOOK_MS = 5000;

/**
 * @param {import('./attempt.cjs').Attempt} attempt
 * @param {number} moment
 * @param {Page} page
 * @param {Step | undefined} step
 * @param {boolean} failing
 */
async function inspect(attempt, moment, page, step, failing) {
  // A page that is between documents runs no script, and is not frozen for that.
  const showing = () => !page.isClosed() && !pages.navigating(page);
  const silent = failing && showing() && !await answers(page);
  const [challenge, target, screenshot] = silent || !showing() ? [] : await Promise.all([
    probe.engine(page.mainFrame(), '', LOOK_MS)('challenge', undefined).catch(() => undefined),
    step?.frame && step.selector ? examine(step.frame, step.selector) : undefined,
    failing || attempt.wantsScreenshot() ? probe.screenshot(page, LOOK_MS) : undefined,
  ]);
  const frozen = silent && showing();
  await pages.deathKnown(page);
  // retrial may look for the elements that come closest to a missing one.
  const engine = step?.frame && probe.engine(step.frame, step.selector ?? '', LOOK_MS);
  await attempt.ask({ type: 'seen', moment, failing, frozen, challenge, target, screenshot, locator: step?.facts.locator }, engine);
}

/** @param {Page} page */
function answers(page) {
  return probe.quietly(page, FROZEN_MS, () => page.evaluate('true')).catch(error => !(error instanceof probe.NoAnswer));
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

module.exports = { inspect };
