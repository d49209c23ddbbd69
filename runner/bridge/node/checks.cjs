// Around a read or an assertion: it looks at the element of an earlier heal, and one that checks a value may be healed itself.
'use strict';
const link = require('./link.cjs');
const locators = require('./locators.cjs');
const probe = require('./probe.cjs');
const settings = require('./settings.cjs');
const { Target, standInFor, setTimeoutOf, sawElement } = require('./target.cjs');

/** @typedef {import('./attempt.cjs').Attempt} Attempt */
/** @typedef {import('./calls.cjs').Call} Call */
/** @typedef {import('./steps.cjs').Step} Step */
/** @typedef {import('./target.cjs').StandIn} StandIn */
/** @typedef {InstanceType<typeof Target>} StepTarget */

/** The matchers whose names in a test are not their names in the protocol. */
const MATCHER_NAMES = new Map([
  ['to.have.attribute.value', 'toHaveAttribute'], ['to.have.css', 'toHaveCSS'], ['to.have.property', 'toHaveJSProperty'], ['to.be.unchecked', 'toBeChecked'],
]);

/** @type {Map<string, Promise<string>>} what retrial says that each use checks; "" if it is never healed */
const checked = new Map();

/**
 * @param {any} params of an expect call
 * @returns {import('./target.cjs').Matcher}
 */
function matcherOf({ expression, expressionArg, isNot }) {
  const plain = expression.replace(/\.array$/, '');
  const name = MATCHER_NAMES.get(plain) ?? plain.replace(/\.(\w)/g, (/** @type {string} */ _, /** @type {string} */ letter) => letter.toUpperCase());
  return { name, not: Boolean(isNot), list: plain !== expression, attribute: name === 'toHaveAttribute' ? expressionArg : undefined };
}

/**
 * Points a call at the first of these that matches: its own selector, the marked element, the new locator. The others
 * are kept beside it where they match nothing else, since the element may be drawn anew while the call waits.
 * @param {StepTarget} target
 * @param {Step} step
 * @param {Call} call
 * @param {StandIn} standIn
 * @returns {Promise<boolean>} whether the stand-in is needed
 */
async function redirect(target, step, call, standIn) {
  // The element is gone if it cannot be marked.
  target.healed ??= await probe.mark(target.frame, target.selector, standIn.held).catch(() => undefined);
  const choices = [standIn.ambiguous ? undefined : target.selector, target.healed, standIn.suggested].flatMap(choice => choice ?? []);
  const inFrame = locators.framePart(target.selector);
  const any = choices.reduce((union, choice) => `${union} >> internal:or=${JSON.stringify(choice.slice(inFrame.length))}`);
  const [total, ...counts] = await Promise.all([any, ...choices].map(selector => target.count(selector)));
  const first = counts.findIndex(Boolean);
  if (choices[first] === target.selector) return false;
  step.selector = total > (counts[first] ?? 0) ? choices[first] : any;
  call.params = { ...call.params, selector: step.selector };
  return true;
}

/**
 * @param {StepTarget} target
 * @param {Step} step
 * @param {Call} call
 * @param {StandIn} standIn
 */
async function follow(target, step, call, standIn) {
  const { attempt, id, use, made } = target;
  if (await attempt.excludeFromTestTimeout(redirect(target, step, call, standIn)).catch(() => false)) {
    await attempt.ask({ type: 'followed', id, use, made: made?.stack }, (method, argument) => target.serve(method, argument));
  }
  return call.send(call.params);
}

/**
 * Sends an assertion. Some versions answer that it does not hold, and some throw.
 * @param {Call} call
 */
async function assert(call) {
  const sent = call.send(call.params);
  const outcome = await sent.then(result => ({ result, holds: result?.matches !== Boolean(call.params.isNot) }), result => ({ result, holds: false }));
  return { ...outcome, sent };
}

/**
 * Carries out an assertion on a value. Its element is chosen without a look at that value, so a wrong one still fails.
 * @param {StepTarget} target
 * @param {Step} step
 * @param {Call} call
 */
async function checkValue(target, step, call) {
  const { attempt, use } = target;
  const key = JSON.stringify([use.locator, use.matcher]);
  if (!checked.has(key)) checked.set(key, attempt.ask({ type: 'checks', use }).then(reply => reply.checks ?? ''));
  const checks = await checked.get(key);
  if (!checks) return call.send(call.params);
  /** @param {number} timeout */
  const onStandIn = async timeout => {
    await redirect(target, step, call, /** @type {StandIn} */ (standInFor(attempt, target.selector))).catch(link.report);
    setTimeoutOf(call, timeout);
    return call.send(call.params);
  };
  // Asking retrial costs less than a look at the page, and it mostly has no early looks to offer.
  const { pauses = [], settled } = await attempt.ask({ type: 'earlyLooks', id: target.id, use });
  const waited = await target.healEarly(pauses).catch(() => 0);
  if (target.healed) return onStandIn(use.wait - waited);
  if (waited) setTimeoutOf(call, use.wait - waited);
  const { holds, result, sent } = await assert(call);
  if (holds) {
    target.tell('target', { snapshot: await attempt.excludeFromTestTimeout(target.withMatches('snapshotOfOnly', checks, settled)).catch(() => undefined) });
    return sent;
  }
  const count = attempt.over || attempt.timedOut ? 1 : await target.count().catch(() => 1);
  if (count > 1 || !count && !target.seen && !sawElement(result)) await attempt.excludeFromTestTimeout(target.heal({ ambiguous: count > 1 })).catch(() => {});
  if (!target.healed) return sent;
  if (count > 1) return onStandIn(use.wait);
  // The value has had the assertion's whole wait, and gets no second one.
  attempt.refunder()(use.wait);
  return onStandIn(Math.min(use.wait, settings.renderTime));
}

/**
 * @param {Attempt} attempt
 * @param {Step} step
 * @param {Call} call
 * @returns {Promise<any> | undefined} undefined when there is nothing to do around the call
 */
function perform(attempt, step, call) {
  if (!settings.heal || !step.frame || !call.params.selector || step.facts.acts) return undefined;
  const standIn = standInFor(attempt, call.params.selector);
  const wait = step.facts.timeout ?? 0;
  const matcher = call.method === 'expect' ? matcherOf(call.params) : undefined;
  if (!standIn && !(matcher && wait)) return undefined;
  const target = new Target(attempt, step, call, { wait, matcher });
  return (standIn ? follow(target, step, call, standIn) : checkValue(target, step, call)).finally(() => target.unmark());
}

module.exports = { perform };
