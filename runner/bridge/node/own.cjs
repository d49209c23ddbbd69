// Reports the requests that a test makes itself, and not through a page.
'use strict';
const channels = require('node:diagnostics_channel');
const link = require('./link.cjs');
const { allowed } = require('./pages.cjs');
const running = require('./running.cjs');
const { clip } = require('./steps.cjs');

/** @typedef {import('./attempt.cjs').Attempt} Attempt */

let ids = 0;

/**
 * Reports a request made through an APIRequestContext.
 * @param {Attempt} attempt
 * @param {import('./calls.cjs').Call} call
 */
async function watchFetch(attempt, call) {
  const { url, method = 'GET', headers } = call.params;
  const request = `own${++ids}`;
  /** @param {{name: string, value: string}[] | undefined} list */
  const named = list => Object.fromEntries((list ?? []).map(({ name, value }) => [name.toLowerCase(), value]));
  if (!allowed('request')) return call.send(call.params);
  attempt.send({ type: 'request', request, method: method.toUpperCase(), url: absolute(url, attempt), kind: 'fetch', own: true, headers: named(headers) });
  try {
    const result = await call.send(call.params);
    link.safely(() => attempt.send({ type: 'response', request, status: result.response.status, headers: named(result.response.headers) }));
    attempt.send({ type: 'requestEnded', request });
    return result;
  } catch (/** @type {any} */ error) {
    const [line] = String(error?.message).split('\n');
    // failOnStatusCode turns an answer into an error.
    const status = Number(/^(?:Error: )?(\d{3}) /.exec(line)?.[1]);
    if (status) attempt.send({ type: 'response', request, status });
    // One that timed out is still pending, as far as anyone knows.
    const pending = error?.name === 'TimeoutError' || /timed out after/.test(line);
    if (!pending) attempt.send({ type: 'requestEnded', request, error: status ? '' : clip(line) });
    throw error;
  }
}

/**
 * @param {string} url
 * @param {Attempt} attempt
 */
function absolute(url, attempt) {
  try {
    return clip(new URL(url, attempt.info.project.use.baseURL).href, 8000);
  } catch {
    return clip(url, 8000);
  }
}

/** Reports the requests of Node's own fetch, each of which counts as ended once it is answered. */
function watchNodesFetch() {
  /** @type {WeakMap<object, (event: object) => void>} */
  const unanswered = new WeakMap();
  on('create', ({ request: sent }) => {
    const attempt = running.attempt;
    // During a call of Playwright's, it is a route's handler that fetches, or an app that lives in this process.
    if (!attempt || attempt.steps.inCall() || !allowed('request')) return;
    const request = `own${++ids}`;
    unanswered.set(sent, event => attempt.send({ ...event, request }));
    attempt.send({ type: 'request', request, method: sent.method, url: clip(sent.origin + sent.path, 8000), kind: 'fetch', own: true });
  });
  on('headers', ({ request, response }) => {
    const tell = unanswered.get(request);
    if (!tell || response.statusCode < 200) return;
    unanswered.delete(request);
    tell({ type: 'response', status: response.statusCode, headers: paired(response.headers) });
    tell({ type: 'requestEnded' });
  });
  on('error', ({ request, error }) => {
    if (error?.name !== 'TimeoutError') unanswered.get(request)?.({ type: 'requestEnded', error: clip(`${error?.code ?? ''} ${error?.message}`).trim() });
  });
}

/**
 * @param {string} event
 * @param {(message: any) => void} listener
 */
function on(event, listener) {
  channels.subscribe?.(`undici:request:${event}`, message => void link.safely(() => listener(message)));
}

/** @param {unknown} list names and values in turn */
function paired(list) {
  const words = Array.isArray(list) ? list.map(String) : [];
  return Object.fromEntries(words.flatMap((name, i) => i % 2 ? [] : [[name.toLowerCase(), words[i + 1]]]));
}

module.exports = { watchFetch, watchNodesFetch };
