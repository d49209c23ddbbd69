// The attempt that a worker is running: when it begins, fails and ends.
'use strict';
const fs = require('node:fs');
const path = require('node:path');
const bodies = require('./bodies.cjs');
const { inspect } = require('./inspect.cjs');
const link = require('./link.cjs');
const locators = require('./locators.cjs');
const pages = require('./pages.cjs');
const running = require('./running.cjs');
const secrets = require('./secrets.cjs');
const settings = require('./settings.cjs');
const { Steps, show, clip } = require('./steps.cjs');

/** @typedef {import('./steps.cjs').Step} Step */

const MAX_FAILURES = 5;
const PAUSE_STEP_MS = 50;
const INTERRUPT_AGAIN_MS = 50;

class Attempt {
  over = false;
  bodyOver = false;
  healed = false;
  failures = 0;
  inspections = 0;
  started = performance.now();
  /** @type {{step: Step | undefined, inspection: number} | undefined} What was seen before the test closed a page. */
  beforeClosing;
  /** @type {import('playwright-core').Page | undefined} The page of the latest step. */
  page;

  /** @param {any} info Playwright's TestInfo */
  constructor(info) {
    this.info = info;
    this.key = `${info.testId}/${info.retry}`;
    this.steps = new Steps(message => this.send(message));
    secrets.tellVariables(link.send);
    bodies.forget();
    this.send({ type: 'begin', test: info.testId });
    this.after('_addStep', 'steps', (_, step) => this.stepAdded(step));
    this.after('_failWithError', 'errors', error => this.failed(error));
    if (info._interrupt) this.after('_interrupt', 'interrupt', () => this.interrupted());
    if (!info._timeoutManager?._defaultSlot || !info._timeoutManager._updateTimeout) link.missing('clock');
  }

  /** @param {object} message */
  send(message) {
    link.send({ ...message, attempt: this.key });
  }

  /**
   * @param {object} message
   * @param {link.Serve} [serve]
   */
  ask(message, serve) {
    return link.ask({ ...message, attempt: this.key }, serve);
  }

  /**
   * Listens to one of TestInfo's private methods.
   * @param {string} method
   * @param {string} hook
   * @param {(argument: any, result: any) => void} listener
   */
  after(method, hook, listener) {
    const original = this.info[method];
    if (typeof original !== 'function') return link.missing(hook);
    Object.defineProperty(this.info, method, {
      configurable: true,
      writable: true,
      value(/** @type {any[]} */ ...args) {
        const result = original.apply(this, args);
        link.safely(() => listener(args[0], result));
        return result;
      },
    });
  }

  /** @param {any} step */
  stepAdded(step) {
    if (step.category === 'hook' && step.title === 'After Hooks') this.endBody();
    else this.steps.follow(step);
  }

  /** Playwright forgets an interrupt that comes between two of its steps, and would go on to run the test. */
  interrupted() {
    if (this.info._timeoutManager?._running) return;
    setTimeout(() => this.bodyOver || this.over || this.info._interrupt(), INTERRUPT_AGAIN_MS).unref();
  }

  /** The test's own code is over, and hooks are about to change its pages. */
  endBody() {
    this.failedUnseen();
    this.bodyOver = true;
    if (!this.failures && this.info.status === 'passed' && this.page?.isClosed() === false) this.beginInspection();
  }

  /** Some versions note a test's timeout without the method that reports other errors. */
  failedUnseen() {
    if (!this.failures && this.info.errors.length) this.failed(this.info.errors[0]);
  }

  /** @param {any} error */
  failed(error) {
    // What fails in the hooks after a failure is its echo. Before them, only soft assertions let a test go on.
    const ended = this.bodyOver || this.timedOut;
    if (this.failures >= (ended ? 1 : MAX_FAILURES) || this.info.status === 'interrupted') return;
    this.timedOut = !this.failures && this.info.status === 'timedOut' || error?.constructor?.name === 'TimeoutManagerError';
    this.failures++;
    const step = this.timedOut ? this.steps.waiting() : this.steps.thrower(error);
    const seen = this.beforeClosing && (!step || step === this.beforeClosing.step) ? this.beforeClosing : undefined;
    const failure = this.describeFailure(step, error);
    this.send({ type: 'failed', ...failure, inspection: seen?.inspection ?? this.beginInspection(step, failure) });
  }

  /**
   * @param {Step | undefined} step
   * @param {any} error
   */
  describeFailure(step, error) {
    const now = performance.now();
    return {
      step: step?.facts,
      made: step?.selector && locators.stacksOf(step.selector),
      waited: step?.waited ?? now - (step?.started ?? this.steps.lastEnded),
      elapsed: now - this.started,
      timedOut: this.timedOut,
      budget: this.info.timeout,
      navigationTimeout: this.info.project.use.navigationTimeout,
      thrown: describe(error),
    };
  }

  /** A `finally` may close a page while an error is on its way out of the test. */
  beforeClose() {
    const step = this.steps.last;
    const failing = Boolean(step?.error);
    if (this.bodyOver || this.failures || !this.page || this.page.isClosed() || this.beforeClosing?.step === step) return;
    if (failing) this.beforeClosing = { step, inspection: this.beginInspection(step, this.describeFailure(step, step?.error)) };
    else if (this.wantsScreenshot()) this.beginInspection();
  }

  wantsScreenshot() {
    return settings.keepAll || this.healed || this.info.retry > 0 || this.info.expectedStatus === 'failed';
  }

  /**
   * Has retrial note how things stand, and looks at the page. The test's next call waits for that.
   * @param {Step} [step]
   * @param {object} [failure] as describeFailure gives it; none when the test has passed
   */
  beginInspection(step, failure) {
    const inspection = ++this.inspections;
    const page = step?.page ?? this.page;
    this.send({ type: 'inspecting', inspection, page: page && pages.idOf(page) });
    const looked = Promise.resolve(running.inspection)
      .then(() => page && inspect(this, inspection, page, step, failure))
      .then(() => failure || this.wantsScreenshot() ? bodies.settled() : undefined)
      .catch(link.report)
      .finally(() => {
        if (running.inspection === looked) running.inspection = undefined;
      });
    running.inspection = looked;
    return inspection;
  }

  /**
   * Returns a function that gives milliseconds back to whatever is running now: the test, a hook or a fixture.
   * @returns {(ms: number) => void}
   */
  refunder() {
    const clock = this.info._timeoutManager;
    const slot = clock?._running?.slot;
    return ms => {
      if (!slot || !clock._updateTimeout) return;
      slot.elapsed -= ms;
      if (clock._running?.slot === slot) clock._updateTimeout(clock._running);
    };
  }

  /**
   * Keeps the time that our own work takes off the test's clock.
   * @template T
   * @param {Promise<T>} work
   * @param {number} [loan] milliseconds that are lent in advance, or the test could run out of time while it waits for us
   */
  async excludeFromTestTimeout(work, loan = 40000) {
    const started = performance.now();
    const refund = this.refunder();
    refund(loan);
    try {
      return await work;
    } finally {
      refund(performance.now() - started - loan);
    }
  }

  end() {
    this.failedUnseen();
    this.over = true;
    secrets.tellVariables(link.send);
    const done = () => this.send({ type: 'done' });
    if (running.inspection) void running.inspection.then(done);
    else done();
  }
}

/** @param {any} error anything that was thrown */
function describe(error) {
  if (typeof error?.message !== 'string') return { name: 'Error', message: error?.value ?? show(error) };
  if (!(error instanceof Error) && typeof error.stack === 'string' && !error.name) link.missing('values');
  const result = error.matcherResult;
  return {
    name: String(error.name ?? error.stack?.match(/^(\w+):/)?.[1] ?? ''),
    message: clip(error.message, 20000),
    stack: clip(error.stack, 40000),
    code: [error.code, error.cause?.code].find(code => typeof code === 'string'),
    matcher: result && String(result.name ?? ''),
    received: result?.actual === undefined ? undefined : show(result.actual),
  };
}

/**
 * Sits out the back-off before a retry, or waits for a test's turn in an experiment. The test's clock has not started yet.
 * A run that stops removes the files.
 * @param {string} test
 */
function pause(test) {
  const file = path.join(settings.folder, 'pauses', test);
  const until = () => {
    try {
      return Number(fs.readFileSync(file, 'utf8'));
    } catch {
      return settings.experiment && fs.existsSync(path.dirname(file)) ? Infinity : 0;
    }
  };
  while (Date.now() < until()) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, PAUSE_STEP_MS);
}

/** @param {any} info the TestInfo that is current from now on, or null */
function follow(info) {
  if (info === running.attempt?.info) return;
  running.attempt?.end();
  if (info && (info.retry || settings.experiment)) pause(info.testId);
  running.attempt = info ? new Attempt(info) : undefined;
}

module.exports.Attempt = Attempt;
module.exports.follow = follow;
