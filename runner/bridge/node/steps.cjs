// An attempt's steps: Playwright's own, each joined with the call that it makes.
'use strict';
const util = require('node:util');
const locators = require('./locators.cjs');

/**
 * @typedef {object} Step
 * @property {Facts} facts
 * @property {number} started
 * @property {import('playwright-core').Page} [page]
 * @property {import('playwright-core').Frame} [frame]
 * @property {string} [selector]
 * @property {import('./calls.cjs').Call} [call]
 * @property {string} [result] what a read gave, as JSON, if it was made on behalf of a retrying assertion
 * @property {boolean} [passive] it only listens, or serves a route
 * @property {boolean} [announced]
 * @property {any} [error]
 * @property {number} [waited]
 */

/**
 * What retrial is told of a step.
 * @typedef {object} Facts
 * @property {number} id
 * @property {boolean} assertion
 * @property {string} title Playwright's; dropped once there is a call, since it may hold a typed value
 * @property {{file: string, line: number, column: number}} [place]
 * @property {string} [owner]
 * @property {string} [method]
 * @property {string} [locator]
 * @property {string} [url]
 * @property {string} [key]
 * @property {string} [matcher]
 * @property {string} [expected]
 * @property {number} [timeout]
 * @property {boolean} [acts]
 * @property {boolean} [waits] it did not end at once, as an assertion on a plain value does
 */

const MAX_STEPS = 2000;
const MAX_FAILED = 20;
const ACTS = new RegExp('^(click|dblclick|hover|tap|fill|type|press|check|uncheck|selectOption|setInputFile.*|dragAndDrop|drop|'
  + 'focus|blur|dispatchEvent|goto|reload|goBack|goForward|setContent|keyboard.*|mouse.*|touchscreenTap|fetch)$');
const LISTENS = new Set(['waitForEventInfo', '__waitInfo__']);
const SERVES = new Set(['Route', 'WebSocketRoute', 'Dialog', 'BindingCall']);

class Steps {
  count = 0;
  /** @type {Set<Step>} */
  open = new Set();
  /** @type {Step[]} */
  failed = [];
  /** @type {Step | undefined} The step whose call, if it makes one, comes next. */
  fresh;
  /** @type {Step | undefined} */
  last;
  /** @type {Step | undefined} The latest that made a call to a frame without acting on it. */
  lastRead;
  lastEnded = performance.now();

  /** @param {(message: object) => void} send */
  constructor(send) {
    this.send = send;
  }

  /** @param {any} source a step that Playwright has just added */
  follow(source) {
    // Some versions file expect.poll and toPass under "step".
    const assertion = source.category === 'expect' || source.category === 'step';
    if (!assertion && source.category !== 'pw:api') return;
    const { file, line, column } = source.location ?? source.stack?.[0] ?? {};
    /** @type {Step} */
    const step = {
      facts: { id: ++this.count, assertion, title: clip(source.title), place: file ? { file, line, column } : undefined },
      started: performance.now(),
    };
    if (assertion && source.params?.expected !== undefined) step.facts.expected = show(source.params.expected);
    this.open.add(this.fresh = step);
    queueMicrotask(() => {
      if (this.fresh === step) this.fresh = undefined;
      step.facts.waits = this.open.has(step);
      this.announce(step);
    });
    const complete = source.complete;
    source.complete = (/** @type {any} */ result) => {
      this.end(step, result?.error);
      return complete.call(source, result);
    };
  }

  /**
   * Returns the step that makes this call. Playwright adds a step and sends its call without a pause between.
   * @param {import('./calls.cjs').Call} call
   */
  claim(call) {
    const step = this.fresh;
    if (!step || step.facts.assertion !== call.method.startsWith('expect')) return undefined;
    this.fresh = undefined;
    const { owner, method, params } = call;
    // route.fetch repeats a request of the page's, by the same call as one of the test's own.
    const relays = method === 'fetch' && / at (async )?_?Route\d*\.fetch /.test(locators.stackHere().stack ?? '');
    const type = relays ? 'Route' : owner._type;
    step.passive = LISTENS.has(method) || SERVES.has(type);
    step.frame = owner._type === 'Frame' ? owner : undefined;
    step.page = pageOf(owner);
    step.selector = step.frame && (params.selector ?? params.source);
    Object.assign(step.facts, { owner: type, acts: !step.passive && ACTS.test(method) });
    if (LISTENS.has(method)) return step;
    step.call = call;
    if (step.frame && !step.facts.acts && method !== 'waitForTimeout') this.lastRead = step;
    Object.assign(step.facts, {
      title: '', method, timeout: timeoutOf(call, step.page),
      url: params.url && clip(params.url),
      // A single character may be part of a password.
      key: params.key?.length > 1 ? clip(params.key) : undefined,
      locator: step.frame && step.selector && locators.describe(step.frame, step.selector),
    }, method === 'expect' ? expectation(params) : {});
    return step;
  }

  /** @param {Step} step */
  announce(step) {
    if (step.announced !== undefined) return;
    const { facts } = step;
    step.announced = Boolean(facts.place) && !SERVES.has(facts.owner ?? '') && (this.count <= MAX_STEPS || Boolean(facts.acts));
    if (step.announced) this.send({ type: 'step', step: facts });
    if (facts.id === MAX_STEPS + 1) this.send({ type: 'cap', text: `only actions were kept after ${MAX_STEPS} steps` });
  }

  /**
   * @param {Step} step
   * @param {any} error
   */
  end(step, error) {
    if (!this.open.delete(step)) return;
    if (this.fresh === step) this.fresh = undefined;
    this.announce(step);
    step.waited = performance.now() - step.started;
    step.error = error;
    if (error && this.failed.push(step) > MAX_FAILED) this.failed.shift();
    if (!step.announced) return;
    this.last = step;
    this.lastEnded = performance.now();
    this.send({ type: 'stepEnded', id: step.facts.id, failed: Boolean(error) });
  }

  /**
   * Returns the step that threw this error. Some versions hand on a copy of the error.
   * @param {any} error
   */
  thrower(error) {
    const copied = (/** @type {Step} */ step) => step.error.message && step.error.message === error?.message;
    return this.failed.find(step => step.error === error || step.error === error?.cause) ?? [...this.failed].reverse().find(copied);
  }

  /** Reports whether a call of Playwright's is under way. */
  inCall() {
    return [...this.open].some(step => step.facts.owner);
  }

  /** Reports whether expect.poll or toPass is under way. */
  inRetryingAssertion() {
    return [...this.open].some(step => step.facts.assertion && !step.facts.method);
  }

  /** Returns the step that the test is waiting in: a retrying assertion rather than its latest try. */
  waiting() {
    const open = [...this.open].filter(step => step.facts.place && !SERVES.has(step.facts.owner ?? ''));
    return open.find(step => step.facts.assertion && !step.facts.method) ?? open.at(-1);
  }
}

/**
 * @param {any} owner
 * @returns {import('playwright-core').Page | undefined}
 */
function pageOf(owner) {
  for (let object = owner; object; object = object._parent) {
    if (object._type === 'Page') return object;
    if (object._type === 'Frame') return object.page();
  }
  return undefined;
}

/**
 * Returns the call's limit in milliseconds, 0 for none. Versions differ in where they keep it.
 * @param {import('./calls.cjs').Call} call
 * @param {any} page
 * @returns {number | undefined}
 */
function timeoutOf({ method, params, options }, page) {
  const limit = params.timeout ?? options?.timeout;
  if (typeof limit === 'number') return limit;
  const navigates = /^(goto|reload|goBack|goForward|setContent)$/.test(method);
  const preset = page?._timeoutSettings?.[navigates ? 'navigationTimeout' : 'timeout']?.({});
  return typeof preset === 'number' ? preset : undefined;
}

/** @param {any} params of an expect call */
function expectation({ expression, expressionArg, isNot, expectedText, expectedNumber }) {
  const texts = expectedText?.map((/** @type {any} */ text) =>
    text.regexSource === undefined ? text.string : new RegExp(text.regexSource, text.regexFlags));
  const list = expression.endsWith('.array');
  const words = expression.replace(/\.(array|value)$/, list || expression === 'to.have.attribute.value' ? '' : '$&');
  const verb = expectedText?.[0]?.matchSubstring && words === 'to.have.text' ? 'to.contain.text' : words;
  const matcher = [isNot && 'not', verb.replace(/\./g, ' '), typeof expressionArg === 'string' && expressionArg];
  const expected = expectedNumber ?? (list ? texts : texts?.[0]);
  return { matcher: matcher.filter(Boolean).join(' '), ...expected !== undefined && { expected: show(expected) } };
}

/**
 * Puts a value into a few words, without running any of its code.
 * @param {unknown} value
 */
function show(value) {
  if (typeof value === 'string') return JSON.stringify(clip(value));
  return clip(util.inspect(value,
    { depth: 2, breakLength: Infinity, maxArrayLength: 20, maxStringLength: 500, customInspect: false, sorted: true }));
}

/**
 * @param {unknown} text
 * @param {number} [length]
 */
function clip(text, length = 2000) {
  const whole = String(text ?? '');
  return whole.length > length ? whole.slice(0, length) + '…' : whole;
}

module.exports = { Steps, show, clip };
