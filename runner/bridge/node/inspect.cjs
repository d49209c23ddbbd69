// What a page shows when its test fails or ends.
'use strict';
const conditions = require('./conditions.cjs');
const pages = require('./pages.cjs');
const probe = require('./probe.cjs');
const settings = require('./settings.cjs');
const snapshots = require('./snapshots.cjs');
const sockets = require('./sockets.cjs');

/** @typedef {import('playwright-core').Page} Page */
/** @typedef {import('./steps.cjs').Step} Step */

const LOOK_MS = 5000;

/**
 * @param {import('./attempt.cjs').Attempt} attempt
 * @param {number} inspection
 * @param {Page} page
 * @param {Step | undefined} step
 * @param {object | undefined} failure
 */
async function inspect(attempt, inspection, page, step, failure) {
  const failing = Boolean(failure);
  // A page that is between documents runs no script, and is not frozen for that.
  const showing = () => !page.isClosed() && !pages.navigating(page);
  const silent = failing && showing() && !await answers(page);
  const ask = (/** @type {string} */ method) => probe.engine(page.mainFrame(), '', LOOK_MS)(method, undefined).catch(() => undefined);
  const [challenge, loginPage, target, absentBefore, cutSockets, screenshot] = silent || !showing() ? [] : await Promise.all([
    ask('challenge'),
    failing ? ask('loginAddress') : undefined,
    step?.frame && step.selector ? conditions.examine(step.frame, step.selector) : undefined,
    step && conditions.absentBefore(step),
    sockets.cutOff(page),
    failing || attempt.wantsScreenshot() ? probe.screenshot(page, LOOK_MS) : undefined,
  ]);
  const matches = step?.frame && (target?.count ?? 0) > 1 ? await probe.describeMatches(step.frame, step.selector ?? '').catch(() => []) : [];
  const frozen = silent && showing();
  await pages.deathKnown(page);
  // retrial may look for the elements that come closest to a missing one, and ask for the step's condition again.
  const engine = probe.engine(step?.frame ?? page.mainFrame(), step?.selector ?? '', LOOK_MS);
  const holds = conditions.of(attempt.steps, step);
  await attempt.ask({
    type: 'seen', ...failure, inspection, page: pages.idOf(page), failing, frozen, challenge, loginPage, target, matches, absentBefore,
    cutSockets, screenshot,
  }, (method, argument) => {
    if (method === 'snapshot page') return snapshots.serve(page, step, /** @type {snapshots.Request} */ (argument));
    return method === 'holds' ? holds() : engine(method, argument);
  });
}

/** @param {Page} page */
function answers(page) {
  return probe.quietly(page, settings.frozenAfter, () => page.evaluate('true')).catch(error => !(error instanceof probe.NoAnswer));
}

module.exports = { inspect };
