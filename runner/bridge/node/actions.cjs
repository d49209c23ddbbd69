// Around an action: its target's fingerprint, whether a password is typed, and the heal of a dead locator.
'use strict';
const { setTimeout: sleep } = require('node:timers/promises');
const conditions = require('./conditions.cjs');
const link = require('./link.cjs');
const locators = require('./locators.cjs');
const probe = require('./probe.cjs');
const settings = require('./settings.cjs');

/** @typedef {import('./attempt.cjs').Attempt} Attempt */
/** @typedef {import('./calls.cjs').Call} Call */
/** @typedef {import('./steps.cjs').Step} Step */

const LOOK_MS = 5000;
const SHORTEST_LOOK_MS = 1000;
const [ABSENT, PRESENT, TOO_FEW] = [0, 1, 2];
const TARGETED = /^(click|dblclick|hover|tap|fill|type|press|check|uncheck|selectOption|setInputFile.*|focus|dragAndDrop)$/;
/** Actions that are likely to make an app write something. */
const SUBMITS = /^(click|dblclick|tap|press|check|uncheck|selectOption|setInputFile.*|dragAndDrop)$/;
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
    const { method } = this.action.call;
    const wanted = { snapshot: settings.heal, secret: true, keepText: SUBMITS.test(method) };
    const found = await probe.look(this.action.frame, this.selector, wanted, ms).catch(() => undefined);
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
    }, (method, argument) => this.serve(method, argument));
    if (reply.held === undefined) return Boolean(reply.later);
    this.healed = await probe.mark(action.frame, selector, reply.held);
    action.attempt.healed = true;
    action.typed((await probe.look(action.frame, this.healed, { secret: true }, LOOK_MS)).password);
    return false;
  }

  /**
   * Answers what retrial asks about this target's page.
   * @param {string} method
   * @param {unknown} argument
   */
  serve(method, argument) {
    const { frame } = this.action;
    if (method === 'screenshot') return probe.screenshot(frame.page(), LOOK_MS);
    if (method === 'presence') return this.presence();
    if (method === 'assert') return conditions.assert(frame, argument, 1);
    return probe.engine(frame, this.selector)(method, argument);
  }

  /** @returns {Promise<number>} what the selector matches now, as attempt.Presence numbers it */
  async presence() {
    const matches = async (/** @type {string} */ selector) => (await probe.look(this.action.frame, selector, {}, LOOK_MS)).count > 0;
    if (await matches(this.selector)) return PRESENT;
    for (const { 0: nth, index } of this.selector.matchAll(/ >> nth=-?\d+/g)) {
      const unnumbered = this.selector.slice(0, index);
      if (!await matches(unnumbered + nth) && await matches(unnumbered)) return TOO_FEW;
    }
    return ABSENT;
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
    if (this.attempt.info.retry && SUBMITS.test(this.call.method)) {
      const asked = this.attempt.ask({ type: 'beforeAction', id: this.step.facts.id }, (method, argument) => this.targets[0].serve(method, argument));
      await this.attempt.excludeFromTestTimeout(asked);
    }
    await this.attempt.excludeFromTestTimeout(Promise.all(this.targets.map(target => target.look()))).catch(link.report);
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
    for (const target of absent) await this.attempt.excludeFromTestTimeout(target.heal());
    if (absent.some(target => !target.healed)) return false;
    this.attempt.refunder()(this.step.facts.timeout ?? 0);
    return true;
  }

  async finish() {
    this.over = true;
    const [target] = this.targets;
    if (!this.told && TYPES.has(this.call.method)) {
      if (!this.attempt.failures) await this.attempt.excludeFromTestTimeout(target.look());
      this.typed(target.password);
    }
    for (const { healed } of this.targets) if (healed) await this.attempt.excludeFromTestTimeout(probe.unmark(this.frame, healed));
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
 * Tells whether text that is typed without a selector goes into a secret field.
 * @param {any} owner a page, or an element's handle
 * @returns {Promise<boolean | undefined>}
 */
async function intoPassword(owner) {
  try {
    if (owner._type === 'ElementHandle') return await probe.isSecret(owner);
    const [main, ...others] = /** @type {import('playwright-core').Page} */ (owner).frames();
    const focused = await probe.look(main, '*:focus:not(iframe) >> nth=-1', { secret: true }, LOOK_MS);
    if (focused.count) return focused.password;
    // A frame that has not loaded does not answer, and has no focus either.
    const found = await Promise.all(others.map(frame => probe.look(frame, 'input:focus', { secret: true }, SHORTEST_LOOK_MS).catch(() => undefined)));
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
  return attempt.excludeFromTestTimeout(intoPassword(call.owner)).then(password => {
    link.safely(() => tellTyped(attempt, step, call, password));
    return call.send(call.params);
  });
}

module.exports = { perform };
