// Runs in Playwright's runner: tells retrial of the tests and their results, and retries what retrial says.
'use strict';
const path = require('node:path');
const { Worker } = require('node:worker_threads');
const children = require('./children.cjs');
const epilogue = require('./epilogue.cjs');
const hooks = require('./hooks.cjs');
const link = require('./link.cjs');
const secrets = require('./secrets.cjs');
const settings = require('./settings.cjs');
const { clip } = require('./steps.cjs');

/** @typedef {import('playwright/types/testReporter').TestCase} TestCase */
/** @typedef {import('playwright/types/testReporter').TestResult} TestResult */
/** @typedef {import('playwright/types/testReporter').TestError} TestError */
/** @typedef {TestResult['attachments'][number]} Attachment */

const MAX_ATTACHMENTS = 20;
const MAX_BODY = 2 << 20;
/** A thread that fails to start can say so only once the wait for it has ended. */
const THREAD_START_MS = 60_000;

/**
 * Tests that are retried together: a serial group, or one test.
 * @typedef {{id: number, retry?: boolean, round?: number}} Group
 */

class Reporter {
  /** @type {Map<TestCase, {group: Group, budget: number, told: number}>} */
  tests = new Map();
  /** The thread's answer: 0 until there is one, then 1 for no and 2 for yes. */
  answer = new Int32Array(new SharedArrayBuffer(4));

  constructor() {
    // A Playwright that a test or a web server starts is not part of this run.
    delete process.env.PW_TEST_REPORTER;
    // Playwright reads `retries` and cannot await, so the connection lives in a thread that this one can block on.
    this.thread = new Worker(path.join(settings.folder, 'thread.cjs'), { workerData: this.answer, execArgv: [], env: {} });
    this.thread.on('message', ({ workerLimit }) => workerLimit ? children.stopTests(workerLimit) : children.interrupt()).unref();
    // Until retrial has answered, it would kill this process at a stop, and know nothing of its web servers.
    this.ask({ type: 'reporter' }, THREAD_START_MS);
    link.safely(() => children.follow((pid, alive) => this.send({ type: 'child', pid, alive })));
    link.safely(hooks.tap); // for a globalSetup that starts a browser
  }

  printsToStdio() {
    return false;
  }

  /** @param {object} message */
  send(message) {
    this.thread.postMessage(message);
  }

  /** @param {object} message */
  ask(message, patience = Infinity) {
    Atomics.store(this.answer, 0, 0);
    this.send({ ...message, ask: 1 });
    Atomics.wait(this.answer, 0, 0, patience);
    return Atomics.load(this.answer, 0) === 2;
  }

  /**
   * @param {import('playwright/types/testReporter').FullConfig} config
   * @param {import('playwright/types/testReporter').Suite} suite
   */
  onBegin(config, suite) {
    /** @type {Map<object, Group>} */
    const groups = new Map();
    const decidesRetries = '_parallelMode' in suite;
    const tests = suite.allTests().map(test => {
      const owner = outermostSerial(test) ?? test;
      const group = groups.get(owner) ?? { id: groups.size };
      groups.set(owner, group);
      this.tests.set(test, { group, budget: test.retries, told: 0 });
      if (decidesRetries) this.steer(test);
      return { ...identify(test), group: group.id, serial: owner !== test };
    });
    link.safely(() => children.followServers(
      () => this.send({ type: 'serverStarted' }),
      text => this.send({ type: 'serverDied', text }),
      (source, text) => this.send({ type: 'serverPrinted', source, text })));
    secrets.tellVariables(message => this.send(message));
    link.safely(() => epilogue.silenceIfDefault(config));
    const { shard, failOnFlakyTests, configFile, reporter } = config;
    this.send({
      type: 'plan',
      plan: {
        tests, decidesRetries, shard, configFile, timeZone: config.projects.find((/** @type {any} */ project) => project.use.timezoneId)?.use.timezoneId,
        attempts: hooks.state.attempts,
        failOnFlaky: Boolean(failOnFlakyTests) || process.argv.includes('--fail-on-flaky-tests'),
        bun: process.versions.bun, projects: config.projects.map(project => project.name),
        ownsStdout: reporter.some(writesDataToStdout),
      },
    });
  }

  /**
   * Makes `retries` follow retrial's decisions. It has to be a getter, because the reporters before this one read
   * it as soon as an attempt ends.
   * @param {TestCase} test
   */
  steer(test) {
    const state = this.stateOf(test);
    Object.defineProperty(test, 'retries', {
      configurable: true,
      enumerable: true,
      get: () => {
        const last = test.results.at(-1);
        // A result counts as skipped until it has ended.
        if (last && last.status !== 'skipped') this.tell(test);
        const { retry, round } = state.group;
        if (round !== test.results.length) return state.budget;
        return retry ? Math.max(state.budget, round) : round - 1;
      },
      set: budget => {
        // Playwright may work out a budget from an attempt's errors. Later it copies our answer round the group.
        if (state.told < test.results.length) state.budget = budget;
      },
    });
  }

  /** @param {TestCase} test */
  stateOf(test) {
    const state = this.tests.get(test);
    if (!state) throw new Error(`the test "${test.title}" was not in the suite`);
    return state;
  }

  /**
   * Reports a test's latest result, once.
   * @param {TestCase} test
   */
  tell(test) {
    const state = this.stateOf(test);
    if (state.told === test.results.length) return;
    state.told = test.results.length;
    const { retry, status, workerIndex, errors, attachments } = test.results[state.told - 1];
    const message = {
      type: 'result',
      result: {
        test: test.id, retry, status, inWorker: workerIndex >= 0, budget: state.budget,
        expected: test.expectedStatus, annotations: annotationsOf(test), errors: errors.slice(0, 10).map(describe),
        attachments: attachments.filter(isTheSuites).slice(0, MAX_ATTACHMENTS).map(asFile),
        trace: attachments.find(({ name }) => name === 'trace')?.path,
      },
    };
    if (status === 'skipped' || status === 'interrupted' || status === test.expectedStatus) return this.send(message);
    return void Object.assign(state.group, { retry: this.ask(message), round: state.told });
  }

  onTestBegin() {
    children.testsGoOn();
  }

  /** @param {TestCase} test */
  onTestEnd(test) {
    if (this.tests.has(test)) this.tell(test);
  }

  /** @param {TestError} error */
  onError(error) {
    this.send({ type: 'error', thrown: describe(error), loading: hooks.state.loading && !this.tests.size });
  }

  /** @param {import('playwright/types/testReporter').FullResult} result */
  onEnd(result) {
    this.ask({ type: 'end', text: result.status });
  }

  /** The other reporters have finished, and whatever they threw has been sent. */
  async onExit() {
    this.ask({ type: 'exit' });
  }
}

/** @param {TestCase} test */
function outermostSerial(test) {
  let found;
  for (let suite = /** @type {any} */ (test.parent); suite; suite = suite.parent) {
    if (suite._parallelMode === 'serial') found = suite;
  }
  return found;
}

/** @param {TestCase} test */
function identify(test) {
  const [, , classname, ...titles] = test.titlePath();
  const project = test.parent.project();
  return {
    id: test.id, place: test.location, classname, suite: titles.slice(0, -1).filter(Boolean), title: test.title,
    project: project?.name, dependencies: project?.dependencies,
    browser: project?.use.browserName ?? project?.use.defaultBrowserType ?? 'chromium',
    baseURL: project?.use.baseURL, repeat: test.repeatEachIndex, tags: test.tags, expected: test.expectedStatus, annotations: annotationsOf(test),
  };
}

/** @param {TestCase} test */
function annotationsOf(test) {
  return test.annotations.map(({ type, description }) => ({ type: String(type), description: clip(description) }));
}

/** @param {TestError} error */
function describe({ message, value, stack, location }) {
  return { message: clip(message ?? value, 20000), stack: clip(stack, 40000), place: location };
}

/**
 * Tells a test's own attachments, and a snapshot's pictures, from Playwright's record of the page.
 * @param {Attachment} attachment
 */
function isTheSuites({ name = '', path: file = '' }) {
  return !/^(_|(trace|video|error-context)$)/.test(name) && !/^test-(failed|finished)-\d+\.png$/.test(path.basename(file));
}

/** @param {Attachment} attachment */
function asFile({ name = '', path: file, body, contentType = '' }) {
  const kind = /\/(json|html|csv|xml|png|jpeg|pdf|svg)\b/.exec(contentType)?.[1] ?? (contentType.startsWith('text/') ? 'txt' : 'bin');
  const extension = path.extname(name) ? '' : path.extname(file ?? '') || `.${kind}`;
  const tooLarge = (body?.length ?? 0) > MAX_BODY;
  return { name: name + extension, path: file, data: tooLarge ? undefined : body?.toString('base64'), tooLarge };
}

/** @param {readonly [string, any?]} reporter */
function writesDataToStdout([name, options]) {
  const variable = `PLAYWRIGHT_${name.toUpperCase()}_OUTPUT_`;
  const toFile = options?.outputFile || process.env[variable + 'NAME'] || process.env[variable + 'FILE'];
  return (name === 'json' || name === 'junit') && !toFile;
}

module.exports = Reporter;
