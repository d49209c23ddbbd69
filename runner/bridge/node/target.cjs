// The element that a step names by a selector: whether it is there, and the heal of a locator that is broken.
'use strict';
const { computedTexts } = require('./computed.cjs');
const link = require('./link.cjs');
const locators = require('./locators.cjs');
const probe = require('./probe.cjs');

/** @typedef {import('./attempt.cjs').Attempt} Attempt */
/** @typedef {import('./calls.cjs').Call} Call */
/** @typedef {import('./steps.cjs').Step} Step */
/** @typedef {{name: string, not: boolean, list: boolean, attribute?: string}} Matcher */

/**
 * The element that took a selector's place.
 * @typedef {object} StandIn
 * @property {number} held the engine's id of it, for as long as it is not drawn anew
 * @property {string} suggested the new locator's selector
 * @property {boolean} ambiguous the old selector matches other elements too
 */

const LOOK_MS = 5000;
const [ABSENT, PRESENT, TOO_FEW, SEVERAL] = [0, 1, 2, 3];

/** @type {WeakMap<Attempt, Map<string, StandIn>>} by the selector that was healed */
const standIns = new WeakMap();

class Target {
  seen = false;
  /** @type {string | undefined} The selector of the element that takes its place. */
  healed;

  /**
   * @param {Attempt} attempt
   * @param {Step} step
   * @param {Call} call
   * @param {{field?: string, wait: number, matcher?: Matcher}} use the parameter that holds its selector, how long the
   *   step waits for it, and what an assertion checks of it
   */
  constructor(attempt, step, call, { field = 'selector', wait, matcher }) {
    this.attempt = attempt;
    this.id = step.facts.id;
    this.field = field;
    /** @type {import('playwright-core').Frame} */
    this.frame = call.owner;
    /** @type {string} */
    this.selector = call.params[field];
    this.made = locators.takeOrigin(this.selector);
    /** Its stack shows retrial whether the test is prepared for the step to fail. */
    this.called = locators.stackHere();
    const locator = locators.describe(this.frame, this.selector);
    const inFrame = locators.framePart(this.selector);
    const frames = inFrame && locators.describe(this.frame, inFrame + 'x').replace(/locator\('x'\)$/, '');
    this.use = { locator, frames, wait, matcher, computed: link.safely(() => computedTexts(locator, attempt.info.file, [this.made, this.called])) };
  }

  /**
   * Sends retrial a message about this target.
   * @param {string} type
   * @param {object} [more]
   */
  tell(type, more) {
    this.attempt.send({ type, id: this.id, use: this.use, ...more });
  }

  /** @param {string} [selector] */
  async count(selector = this.selector) {
    return (await probe.look(this.frame, selector, {}, LOOK_MS)).count;
  }

  /**
   * Waits as the step itself would, so that the test's locator handlers run.
   * @param {number} timeout
   * @returns {Promise<boolean>} whether it came
   */
  async appear(timeout) {
    const { frame } = this;
    try {
      await probe.quietly(frame, timeout + LOOK_MS, async () =>
        (await frame.waitForSelector(this.selector, { state: 'attached', strict: false, timeout })).dispose());
    } catch (/** @type {any} */ error) {
      if (error?.name === 'TimeoutError') return false;
      throw error;
    }
    return true;
  }

  /**
   * Says that the selector matches nothing as its step begins.
   * @returns {Promise<{mayHeal?: boolean, pauses?: number[]}>} whether a heal could follow, and heal.EarlyLooks
   */
  reportAbsent() {
    return this.attempt.ask({ type: 'absent', id: this.id, use: this.use, stack: this.called.stack });
  }

  /**
   * Heals a locator that this run has found dead already, as soon as its page is as it was then.
   * @param {number[]} pauses
   * @returns {Promise<number>} the milliseconds that it waited for the element
   */
  async healEarly(pauses) {
    let waited = 0;
    for (const pause of pauses) {
      if (this.healed || this.attempt.over || (this.seen ||= await this.appear(pause))) break;
      waited += pause;
      await this.attempt.excludeFromTestTimeout(this.heal({ early: true }));
    }
    return waited;
  }

  /**
   * Asks retrial for another element, and marks it.
   * @param {{early?: boolean, ambiguous?: boolean}} [how]
   * @returns {Promise<boolean>} whether to wait and ask again
   */
  async heal(how = {}) {
    const { attempt, frame, selector } = this;
    const inFrame = locators.framePart(selector);
    const question = { type: 'heal', id: this.id, use: { ...this.use, ...how }, stack: this.called.stack, made: this.made?.stack };
    const reply = await attempt.ask(question, (method, argument) => this.serve(method, argument));
    if (reply.held === undefined) return Boolean(reply.later);
    this.healed = await probe.mark(frame, selector, reply.held);
    attempt.healed = true;
    const standIn = { held: reply.held, suggested: inFrame + locators.selectorOf(frame, reply.suggestion), ambiguous: Boolean(how.ambiguous) };
    standIns.set(attempt, (standIns.get(attempt) ?? new Map()).set(selector, standIn));
    return false;
  }

  /** Takes the mark away again, so that the test never sees it. */
  async unmark() {
    if (this.healed) await this.attempt.excludeFromTestTimeout(probe.unmark(this.frame, this.healed));
  }

  /**
   * Answers what retrial asks about this target's page.
   * @param {string} method
   * @param {unknown} argument
   */
  serve(method, argument) {
    if (method === 'screenshot') return probe.screenshot(this.frame.page(), LOOK_MS);
    if (method === 'presence') return this.presence(Boolean(argument));
    return probe.engine(this.frame, this.selector)(method, argument);
  }

  /**
   * @param {boolean} ambiguous
   * @returns {Promise<number>} what the selector matches now, as attempt.Presence numbers it
   */
  async presence(ambiguous) {
    if (ambiguous && await this.withMatches('noteMatches') > 1) return SEVERAL;
    if (await this.count()) return PRESENT;
    for (const { 0: nth, index } of this.selector.matchAll(/ >> nth=-?\d+/g)) {
      const unnumbered = this.selector.slice(0, index);
      if (!await this.count(unnumbered + nth) && await this.count(unnumbered)) return TOO_FEW;
    }
    return ABSENT;
  }

  /**
   * Calls a method of the engine with the selector's matches.
   * @param {string} method
   * @param {...unknown} values
   */
  async withMatches(method, ...values) {
    const locator = locators.make(this.frame, this.selector);
    const call = () => probe.quietly(this.frame, LOOK_MS, () => locator.evaluateAll((elements, [name, ...more]) => {
      const engine = /** @type {any} */ (globalThis)[Symbol.for('retrial.engine')];
      return engine && JSON.stringify(engine[/** @type {string} */ (name)](elements, ...more));
    }, [method, ...values]));
    // Any other call puts the engine into a document that lacks it.
    return JSON.parse(await call() ?? await this.serve('noteMatches', []).then(call));
  }
}

/**
 * Returns what has taken a selector's place in an attempt.
 * @param {Attempt} attempt
 * @param {string} selector
 */
function standInFor(attempt, selector) {
  return standIns.get(attempt)?.get(selector);
}

/**
 * Gives a call that has not been sent another time limit. Some versions keep it as a parameter, and some as an option.
 * @param {Call} call
 * @param {number} timeout
 */
function setTimeoutOf(call, timeout) {
  if (typeof call.options?.timeout === 'number') call.options.timeout = timeout;
  else call.params = { ...call.params, timeout };
}

/**
 * Reports whether a call's log knows of an element, which may have come and gone between two looks.
 * @param {any} outcome its error, or the result of an assertion
 */
function sawElement(outcome) {
  return /(locator|selector) resolved to/.test(`${outcome?.message} ${outcome?.log}`);
}

module.exports = { Target, standInFor, setTimeoutOf, sawElement };
