// Around an action: its target's fingerprint, whether a password is typed, and the heal of a broken locator.
'use strict';
const { setTimeout: sleep } = require('node:timers/promises');
const conditions = require('./conditions.cjs');
const link = require('./link.cjs');
const probe = require('./probe.cjs');
const settings = require('./settings.cjs');
const snapshots = require('./snapshots.cjs');
const { Target, setTimeoutOf, sawElement } = require('./target.cjs');

/** @typedef {import('./attempt.cjs').Attempt} Attempt */
/** @typedef {import('./calls.cjs').Call} Call */
/** @typedef {import('./steps.cjs').Step} Step */

const LOOK_MS = 5000;
const SHORTEST_LOOK_MS = 1000;
const TARGETED = /^(click|dblclick|hover|tap|fill|type|press|check|uncheck|selectOption|setInputFile.*|focus|dragAndDrop)$/;
/** Actions that are likely to make an app write something. */
const SUBMITS = /^(click|dblclick|tap|press|check|uncheck|selectOption|setInputFile.*|dragAndDrop)$/;
const TYPES = new Set(['fill', 'type', 'keyboardType', 'keyboardInsertText']);

/** One element that an action needs. */
class ActionTarget extends Target {
  /** @type {boolean | undefined} */
  password;
  /** @type {unknown} */
  snapshot;
  /** Whether retrial has been told that it is absent. */
  reported = false;
  /** @type {Promise<{settled?: string} | undefined> | undefined} */
  asked;

  /**
   * @param {Action} action
   * @param {string} field the parameter that holds its selector
   */
  constructor(action, field) {
    super(action.attempt, action.step, action.call, { field, wait: action.step.facts.timeout || settings.healAfter });
    this.action = action;
  }

  /** @returns {Promise<boolean>} whether the page answered */
  async look() {
    // A look at a page that does not answer should take little longer than the action would.
    const ms = Math.min(LOOK_MS, Math.max(this.action.step.facts.timeout || LOOK_MS, SHORTEST_LOOK_MS));
    const { method, params } = this.action.call;
    const known = settings.heal ? await (this.asked ??= this.attempt.ask({ type: 'settled', use: this.use })) : undefined;
    const wanted = { snapshot: settings.heal, settled: known?.settled, secret: true, keepText: SUBMITS.test(method) };
    const found = await probe.look(this.frame, this.selector, wanted, ms).catch(() => undefined);
    if (found?.count && !this.seen) {
      this.seen = true;
      if (this.reported) this.tell('present');
      // Of several matches, the first need not be the one that a heal will type into.
      if (found.count > 1 && params.strict) return true;
      this.action.typed(this.password = found.password);
      this.snapshot = found.snapshot;
    }
    return found !== undefined;
  }

  /** @param {number} timeout */
  async appear(timeout) {
    if (!await super.appear(timeout)) return false;
    await this.look();
    return this.seen = true;
  }

  /** @param {{early?: boolean, ambiguous?: boolean}} [how] */
  async heal(how) {
    if (!how?.ambiguous && (!await this.look() || this.seen)) return false;
    const again = await super.heal(how);
    if (this.healed) this.action.typed((await probe.look(this.frame, this.healed, { secret: true }, LOOK_MS)).password);
    return again;
  }
}

/** A call that acts on elements which it names by selectors. */
class Action {
  told = false;
  over = false;
  /** @type {Promise<void> | undefined} */
  recording;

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
    this.targets = (call.method === 'dragAndDrop' ? ['source', 'target'] : ['selector']).map(field => new ActionTarget(this, field));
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
      const asked = this.attempt.ask({ type: 'beforeAction', id: this.step.facts.id }, (_, assertion) => conditions.assert(this.frame, assertion, 1));
      await this.attempt.excludeFromTestTimeout(asked);
    }
    await this.attempt.excludeFromTestTimeout(Promise.all(this.targets.map(target => target.look()))).catch(link.report);
    // A call cannot be taken back, and one with no limit never gives up: its locator has to be tried first.
    const endless = this.step.facts.timeout === 0 && !this.call.options?.signal;
    for (const target of settings.heal ? this.absent() : []) {
      // If the test ends meanwhile, the wait's error says what the action's would have.
      await this.healFirst(target, endless).catch(error => this.frame.page().isClosed() && Promise.reject(error));
    }
    // A picture has to wait for a late target, since the action may take it away.
    for (const target of settings.keepAll && endless ? this.absent() : []) {
      await target.appear(LOOK_MS).catch(error => this.frame.page().isClosed() && Promise.reject(error));
    }
    await this.attempt.excludeFromTestTimeout(this.snapshot());
    this.watch().catch(link.report);
    try {
      const result = await this.send().catch(async error => {
        if (!await this.healAfter(error, endless).catch(() => false)) throw error;
        return this.send();
      });
      for (const target of this.targets) if (!target.healed) target.tell('target', { snapshot: target.snapshot });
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
    if (!this.over) await this.snapshot();
  }

  /** Offers the page to the step's record, once, when the targets are there. */
  async snapshot() {
    const [{ healed, selector }] = this.targets;
    if (!this.absent().length) await (this.recording ??= snapshots.beforeInput(this.attempt, this.step, healed ?? selector).catch(link.report));
  }

  /**
   * @param {ActionTarget} target
   * @param {boolean} endless
   */
  async healFirst(target, endless) {
    target.reported = true;
    const { mayHeal, pauses = [] } = await target.reportAbsent();
    if (!mayHeal) return;
    const { wait } = target.use;
    if (!endless) {
      const waited = await target.healEarly(pauses);
      if (waited && !target.healed) setTimeoutOf(this.call, wait - waited);
      return;
    }
    const started = performance.now();
    const refund = this.attempt.refunder();
    refund(wait);
    try {
      let left = wait - await target.healEarly(pauses);
      for (; !target.healed && !await target.appear(left) && !this.attempt.over && await target.heal();) left = wait;
    } finally {
      refund((target.healed ? performance.now() - started : 0) - wait);
    }
  }

  /**
   * Heals what has made the action give up before it did anything.
   * @param {any} error
   * @param {boolean} endless
   * @returns {Promise<boolean>} whether every broken target has been replaced
   */
  async healAfter(error, endless) {
    const ambiguous = /strict mode violation/.test(error?.message);
    const glimpsed = this.targets.length === 1 && sawElement(error);
    if (!settings.heal || !ambiguous && (endless || error?.name !== 'TimeoutError' || glimpsed)) return false;
    const counts = ambiguous ? await Promise.all(this.targets.map(target => target.count())) : [];
    const broken = ambiguous ? this.targets.filter((target, i) => counts[i] > 1 && !target.healed) : this.absent();
    for (const target of broken) await this.attempt.excludeFromTestTimeout(target.heal({ ambiguous }));
    if (!broken.length || broken.some(target => !target.healed)) return false;
    if (!ambiguous) this.attempt.refunder()(this.step.facts.timeout ?? 0);
    return true;
  }

  async finish() {
    this.over = true;
    if (this.recording) await this.attempt.excludeFromTestTimeout(this.recording);
    const [target] = this.targets;
    if (!this.told && TYPES.has(this.call.method)) {
      if (!this.attempt.failures) await this.attempt.excludeFromTestTimeout(target.look());
      this.typed(target.password);
    }
    for (const one of this.targets) await one.unmark();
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
