// Reports the requests that a test makes itself, and not through a page.
'use strict';
const channels = require('node:diagnostics_channel');
const bodies = require('./bodies.cjs');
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
  if (!allowed('request')) return call.send(call.params);
  attempt.send({ type: 'request', request, method: method.toUpperCase(), url: absolute(url, attempt), kind: 'fetch', own: true, headers: named(headers) });
  link.safely(() => bodies.ownSent(attempt, request, call.params));
  try {
    const result = await call.send(call.params);
    link.safely(() => attempt.send({ type: 'response', request, status: result.response.status, headers: named(result.response.headers) }));
    attempt.send({ type: 'requestEnded', request });
    link.safely(() => bodies.ownAnswered(attempt, request, call.owner, result.response.fetchUid));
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

/** @param {{name: string, value: string}[] | undefined} list */
function named(list) {
  /** @type {Record<string, string>} */
  const headers = {};
  for (const { name, value } of list ?? []) {
    const key = name.toLowerCase();
    headers[key] = key === 'set-cookie' && headers[key] ? `${headers[key]}\n${value}` : value;
  }
  return headers;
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

/** @type {WeakMap<object, (event: object) => void>} Node's requests that have no answer yet. */
const unanswered = new WeakMap();
/** How many requests a server in this process is working on. */
let serving = 0;

/** Reports the requests of fetch and of the http module, each of which counts as ended once it is answered. */
function watchNodesClients() {
  on('undici:request:create', ({ request }) => begin(request, request.origin));
  on('undici:request:headers', ({ request, response }) => answer(request, response.statusCode, response.headers));
  on('undici:request:error', ({ request, error }) => {
    if (error?.name !== 'TimeoutError') unanswered.get(request)?.({ type: 'requestEnded', error: clip(`${error?.code ?? ''} ${error?.message}`).trim() });
  });
  // One that gets no answer stays pending: a client's own timeout and a reset look the same from here.
  on('http.client.request.start', ({ request }) => {
    if (!request.getHeader('upgrade')) begin(request, `${request.protocol}//${request.getHeader('host') ?? request.host}`);
  });
  on('http.client.response.finish', ({ request, response }) => answer(request, response.statusCode, response.rawHeaders));
  on('http.server.request.start', ({ response }) => {
    serving++;
    response.once('close', () => serving--);
  });
}

/**
 * @param {{method: string, path: string}} sent
 * @param {string} origin
 */
function begin(sent, origin) {
  const attempt = running.attempt;
  // At those times it is not the test that asks, but a route's handler, or an app that lives in this process.
  if (!attempt || attempt.steps.inCall() || serving || !allowed('request')) return;
  const request = `own${++ids}`;
  const url = sent.path.startsWith('/') ? origin + sent.path : sent.path; // a proxy is given the whole URL
  unanswered.set(sent, event => attempt.send({ ...event, request }));
  attempt.send({ type: 'request', request, method: sent.method, url: clip(url, 8000), kind: 'fetch', own: true });
}

/**
 * @param {object} sent
 * @param {number} status
 * @param {unknown} headers
 */
function answer(sent, status, headers) {
  const tell = unanswered.get(sent);
  if (!tell || status < 200) return;
  unanswered.delete(sent);
  tell({ type: 'response', status, headers: paired(headers) });
  tell({ type: 'requestEnded' });
}

/**
 * @param {string} channel
 * @param {(message: any) => void} listener
 */
function on(channel, listener) {
  channels.subscribe?.(channel, message => void link.safely(() => listener(message)));
}

/** @param {unknown} list names and values in turn */
function paired(list) {
  const words = Array.isArray(list) ? list.map(String) : [];
  return Object.fromEntries(words.flatMap((name, i) => i % 2 ? [] : [[name.toLowerCase(), words[i + 1]]]));
}

module.exports = { watchFetch, watchNodesClients };
