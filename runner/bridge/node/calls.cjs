// Decides what is done around each call on its way to a browser.
'use strict';
const actions = require('./actions.cjs');
const checks = require('./checks.cjs');
const experiment = require('./experiment.cjs');
const fallback = require('./fallback.cjs');
const link = require('./link.cjs');
const own = require('./own.cjs');
const pages = require('./pages.cjs');
const running = require('./running.cjs');
const secrets = require('./secrets.cjs');
const settings = require('./settings.cjs');
const snapshots = require('./snapshots.cjs');
const { clip } = require('./steps.cjs');

/** @typedef {import('./attempt.cjs').Attempt} Attempt */

/**
 * @typedef {object} Call
 * @property {any} owner the page, frame, context or other object that is called
 * @property {string} method its name in Playwright's protocol
 * @property {any} params
 * @property {any} options
 * @property {(params: any) => Promise<any>} send passes the call on
 */

/**
 * @param {Call} call
 * @returns {Promise<any> | undefined} undefined when the call is to be passed on as it is
 */
function route(call) {
  const { owner, method } = call;
  const attempt = running.attempt;
  const step = attempt?.steps.claim(call);
  if (method === 'close') return close(call, attempt);
  if (method === 'launchPersistentContext') return fallback.open(call)?.then(pages.notePersistent);
  if (owner._type === 'BrowserType' || owner._type === 'Browser') return fallback.open(call);
  if (method === 'newRequest') secrets.tellOptions(call.params);
  if (!attempt) return undefined;
  if (method === 'newPage') pages.watchContext(owner);
  if (owner._type === 'Route' && (method === 'fulfill' || method === 'abort')) tellMocked(attempt, owner.request());
  if (!step) return undefined;
  if (step.page) pages.show(step.page);
  attempt.steps.announce(step);
  if (step.passive) return undefined;
  const run = () => afterInspection(() => link.safely(() => perform(attempt, step, call)) ?? call.send(call.params));
  return settings.experiment ? experiment.beforeStep(attempt, step).then(run) : run();
}

/**
 * @param {Attempt} attempt
 * @param {import('./steps.cjs').Step} step
 * @param {Call} call
 */
function perform(attempt, step, call) {
  if (call.owner._type === 'APIRequestContext' && call.method === 'fetch') return own.watchFetch(attempt, call);
  const result = step === attempt.steps.lastRead && attempt.steps.inRetryingAssertion()
    ? (checks.perform(attempt, step, call) ?? call.send(call.params)).then(value => {
      step.result = link.safely(() => JSON.stringify(value));
      return value;
    })
    : actions.perform(attempt, step, call) ?? checks.perform(attempt, step, call);
  if (!snapshots.wanted(attempt, step)) return result;
  return (result ?? call.send(call.params)).then(async value => {
    await attempt.excludeFromTestTimeout(snapshots.afterCall(attempt, step, call, value)).catch(link.report);
    return value;
  });
}

/**
 * @param {Attempt} attempt
 * @param {import('playwright-core').Request} request one that a route answers or aborts
 */
function tellMocked(attempt, request) {
  attempt.send({ type: 'mocked', method: request.method(), url: clip(request.url(), 8000) });
}

/**
 * Holds a page open until it has been looked at.
 * @param {Call} call
 * @param {Attempt | undefined} attempt
 */
function close(call, attempt) {
  attempt?.beforeClose();
  return afterInspection(() => {
    pages.closing(call.owner);
    return call.send(call.params);
  });
}

/** @param {() => Promise<any>} run */
function afterInspection(run) {
  const { attempt, inspection } = running;
  return inspection ? (attempt?.excludeFromTestTimeout(inspection) ?? inspection).then(run) : run();
}

module.exports = { route };
