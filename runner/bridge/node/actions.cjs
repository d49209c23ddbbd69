// Around an action: its target's fingerprint, whether a password is typed, and the heal of a dead locator.
'use strict';
const { setTimeout: sleep } = require('node:timers/promises');
const link = require('./link.cjs');
const locators = require('./locators.cjs');
const probe = require('./probe.cjs');
const settings = require('./settings.cjs');

/** @typedef {import('./attempt.cjs').Attempt} Attempt */
/** @typedef {import('./calls.cjs').Call} Call */
/** @typedef {import('./steps.cjs').Step} Step */

const LOOK_MS = 5000;
const SHORTEST_LOOK_MS = 1000;
const TARGETED = /^(click|dblclick|hover|tap|fill|type|press|check|uncheck|selectOption|setInputFile.*|focus|dragAndDrop)$/;
const TYPES = new Set(['fill', 'type', 'keyboardType', 'keyboardInsertText']);

/** One element that an action needs. */
class Target {
  seen = false;
  /** @type {boolean | undefined} */
  password;
  /** @type {unknown} */
  snapshot;
  /** @type {string | undefined} The selector of the element that takes its place. */
  healed;

  /**
   * @param {Action} action
   * @param {string} field the parameter that holds its selector
   */
  constructor(action, field) {
    this.action = action;
    this.field = field;
    /** @type {string} */
    this.selector = action.call.params[field];
    this.origin = locators.takeOrigin(this.selector);
    this.facts = { id: action.step.facts.id, locator: locators.describe(action.frame, this.selector) };
  }

  /** @returns {Promise<boolean>} whether the page answered */
  async look() {
    // A look at a page that does not answer should take little longer than the action would.
    const ms = Math.min(LOOK_MS, Math.max(this.action.step.facts.timeout || LOOK_MS, SHORTEST_LOOK_MS));
    const found = await probe.look(this.action.frame, this.selector, settings.heal, ms).catch(() => undefined);
    if (found?.count && !this.seen) {
      this.seen = true;
      this.action.typed(this.password = found.password);
      this.snapshot = found.snapshot;
    }
    return found !== undefined;
  }

  /**
   * Waits as the action itself would, so that the test's locator handlers run.
   * @param {number} timeout
   * @returns {Promise<boolean>} whether it came
   */
  async appear(timeout) {
    const { frame } = this.action;
    try {
      await probe.quietly(frame, timeout + LOOK_MS, async () =>
        (await frame.waitForSelector(this.selector, { state: 'attached', strict: false, timeout })).dispose());
    } catch (/** @type {any} */ error) {
      if (error?.name === 'TimeoutError') return false;
      throw error;
    }
    await this.look();
    return this.seen = true;
  }

  /**
   * Asks retrial for another element, and marks it.
   * @returns {Promise<boolean>} whether to wait and ask again
   */
  async heal() {
    const { action, selector } = this;
    if (!await this.look() || this.seen) return false;
    const inFrame = locators.framePart(selector);
    const reply = await action.attempt.ask({
      type: 'heal', ...this.facts, stack: action.origin.stack, made: this.origin?.stack,
      frames: inFrame && locators.describe(action.frame, inFrame + 'x').replace(/locator\('x'\)$/, ''),
    }, (method, argument) => method === 'screenshot'
      ? probe.screenshot(action.frame.page(), LOOK_MS) : probe.engine(action.frame, selector)(method, argument));
    if (reply.held === undefined) return Boolean(reply.later);
    this.healed = await probe.mark(action.frame, selector, reply.held);
    action.attempt.healed = true;
    action.typed((await probe.look(action.frame, this.healed, false, LOOK_MS)).password);
    return false;
  }
}

/** A call that acts on elements which it names by selectors. */
class Action {
  told = false;
  over = false;
  /** Its stack shows retrial whether the test is prepared for the action to fail. */
  origin = locators.stackHere();

  /**
   * @param {Attempt} attempt
   * @param {Step} step
   * @param {Call} call
   */
  constructor(attempt, step, call) {
    this.attempt = attempt;
    this.step = step;
    this.call = call;
    /** @type {import('playwright-core').Frame} */
    this.frame = call.owner;
    this.targets = (call.method === 'dragAndDrop' ? ['source', 'target'] : ['selector']).map(field => new Target(this, field));
  }

  absent() {
    return this.targets.filter(target => !target.seen && !target.healed);
  }

  /** @param {boolean | undefined} password */
  typed(password) {
    if (this.told) return;
    this.told = true;
    tellTyped(this.attempt, this.step, this.call, password);
  }

  async run() {
    await this.attempt.unbilled(Promise.all(this.targets.map(target => target.look()))).catch(link.report);
    // A call cannot be taken back, and one with no limit never gives up: its locator has to be tried first.
    const endless = this.step.facts.timeout === 0 && !this.call.options?.signal;
    for (const target of settings.heal && endless ? this.absent() : []) {
      // If the test ends meanwhile, the wait's error says what the action's would have.
      await this.healFirst(target).catch(error => this.frame.page().isClosed() && Promise.reject(error));
    }
    this.watch().catch(link.report);
    try {
      const result = await this.send().catch(async error => {
        if (endless || !await this.healAfter(error).catch(() => false)) throw error;
        return this.send();
      });
      for (const { healed, facts, snapshot } of this.targets) if (!healed) this.attempt.send({ type: 'target', ...facts, snapshot });
      return result;
    } finally {
      await this.finish().catch(link.report);
    }
  }

  send() {
    const healed = this.targets.filter(target => target.healed).map(target => [target.field, target.healed]);
    return this.call.send({ ...this.call.params, ...Object.fromEntries(healed) });
  }

  /** Catches sight of targets that come late, by looking more often than the action does. */
  async watch() {
    for (let pause = 10; this.absent().length && !this.over && !this.attempt.over; pause = Math.min(pause + 2, 100)) {
      await sleep(pause, undefined, { ref: false });
      if (!this.over) await Promise.all(this.absent().map(target => target.look()));
    }
  }

  /** @param {Target} target */
  async healFirst(target) {
    const { mayHeal } = await this.attempt.ask({ type: 'mayHeal', ...target.facts, stack: this.origin.stack });
    if (!mayHeal) return;
    const started = performance.now();
    const refund = this.attempt.refunder();
    refund(settings.healAfter);
    try {
      for (let again = true; again;) again = !await target.appear(settings.healAfter) && !this.attempt.over && await target.heal();
    } finally {
      refund((target.healed ? performance.now() - started : 0) - settings.healAfter);
    }
  }

  /**
   * @param {any} error
   * @returns {Promise<boolean>} whether every missing target has been replaced
   */
  async healAfter(error) {
    const absent = this.absent();
    // The log of the call also knows of an element that came and went between two looks.
    const glimpsed = this.targets.length === 1 && /(locator|selector) resolved to/.test(`${error?.message} ${error?.log}`);
    if (!settings.heal || error?.name !== 'TimeoutError' || glimpsed || !absent.length) return false;
    for (const target of absent) await this.attempt.unbilled(target.heal());
    if (absent.some(target => !target.healed)) return false;
    this.attempt.refunder()(this.step.facts.timeout ?? 0);
    return true;
  }

  async finish() {
    this.over = true;
    const [target] = this.targets;
    if (!this.told && TYPES.has(this.call.method)) {
      if (!this.attempt.failures) await this.attempt.unbilled(target.look());
      this.typed(target.password);
    }
    for (const { healed } of this.targets) if (healed) await this.attempt.unbilled(probe.unmark(this.frame, healed));
  }
}

/**
 * @param {Attempt} attempt
 * @param {Step} step
 * @param {Call} call
 * @param {boolean | undefined} password undefined when the field was not seen
 */
function tellTyped(attempt, step, { method, params }, password) {
  if (TYPES.has(method)) attempt.send({ type: 'typed', id: step.facts.id, text: params.value ?? params.text, password });
}

/**
 * Tells whether text that is typed without a selector goes into a password field.
 * @param {any} owner a page, or an element's handle
 * @returns {Promise<boolean | undefined>}
 */
async function intoPassword(owner) {
  try {
    if (owner._type === 'ElementHandle') {
      return await probe.quietly(owner, LOOK_MS, () =>
        owner.evaluate((/** @type {any} */ element) => (element.control ?? element).type === 'password'));
    }
    const [main, ...others] = /** @type {import('playwright-core').Page} */ (owner).frames();
    const focused = await probe.look(main, '*:focus:not(iframe) >> nth=-1', false, LOOK_MS);
    if (focused.count) return focused.password;
    // A frame that has not loaded does not answer, and has no focus either.
    const found = await Promise.all(others.map(frame => probe.look(frame, 'input:focus', false, SHORTEST_LOOK_MS).catch(() => undefined)));
    return found.some(field => field?.password);
  } catch {
    return undefined;
  }
}

/**
 * @param {Attempt} attempt
 * @param {Step} step
 * @param {Call} call
 * @returns {Promise<any> | undefined} undefined when there is nothing to do around the call
 */
function perform(attempt, step, call) {
  if (step.frame && step.selector && TARGETED.test(call.method)) return new Action(attempt, step, call).run();
  if (!TYPES.has(call.method)) return undefined;
  return attempt.unbilled(intoPassword(call.owner)).then(password => {
    link.safely(() => tellTyped(attempt, step, call, password));
    return call.send(call.params);
  });
}

module.exports = { perform };
