// Reports the bodies of requests and replies, and the cookies that Playwright leaves out of their headers.
'use strict';
const fs = require('node:fs');
const path = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const link = require('./link.cjs');
const probe = require('./probe.cjs');
const running = require('./running.cjs');
const settings = require('./settings.cjs');

/** @type {typeof import('../../internal/pwdriver/node/sent-bodies.cjs')} */
const sentBodies = require(path.join(settings.folder, 'sent-bodies.cjs'));

/** @typedef {import('./attempt.cjs').Attempt} Attempt */
/** @typedef {import('playwright-core').Request} Request */
/** @typedef {import('playwright-core').Response} Response */

const READ_MS = 10_000;
/** How long the end of an attempt that is kept waits for bodies. */
const SETTLE_MS = 1000;

/** @type {Set<Promise<unknown>>} */
const reading = new Set();
/** @type {Map<Request, {id: string, response: Response, attempt: Attempt}>} Replies that have begun and not ended. */
const arriving = new Map();

/** Prepares Playwright's server, which runs in this process, before it starts a browser. */
function install() {
  const bundle = path.join(settings.core, 'lib', 'coreBundle.js');
  const server = fs.existsSync(bundle) && require(bundle).server;
  if (server?.Browser && server.Request) sentBodies.install(server, settings.maxBody);
}

/**
 * Returns the server's side of one of Playwright's objects, unless the browser is remote.
 * @param {any} object
 */
function serverSide(object) {
  try {
    return object._connection.toImpl(object);
  } catch {
    return undefined;
  }
}

/**
 * Has Chromium hold replies outside the page. Otherwise one is lost when the page navigates as soon as it comes.
 * @param {import('playwright-core').Page} page
 */
function keepReplies(page) {
  const { delegate, _delegate: older } = serverSide(page) ?? {};
  const sizes = { maxTotalBufferSize: 16 * settings.maxBody, maxResourceBufferSize: settings.maxBody };
  (delegate ?? older)?._mainFrameSession?._client?.send('Network.configureDurableMessages', sizes).catch(() => {});
}

/**
 * Makes a call out of the test's sight. Its failure is a gap in the evidence, and nothing more.
 * @template T
 * @param {object} owner
 * @param {() => Promise<T>} call
 * @param {(result: T | undefined) => void} then
 */
function read(owner, call, then) {
  const done = probe.quietly(owner, READ_MS, call).catch(() => undefined).then(then).catch(link.report).finally(() => reading.delete(done));
  reading.add(done);
}

/**
 * @param {Attempt} attempt
 * @param {string} request
 * @param {boolean} reply
 * @param {Buffer | undefined} body undefined when the browser did not give it
 */
function tellBody(attempt, request, reply, body) {
  const failed = !body || body.length > settings.maxBody || link.congested();
  attempt.send({ type: 'body', request, reply, failed, data: failed ? undefined : body.toString('base64') });
}

/**
 * @param {Attempt} attempt
 * @param {string | undefined} text
 */
function tellCookies(attempt, text) {
  if (text) attempt.send({ type: 'cookies', text });
}

/** @param {Request} request */
function isCallOrForm(request) {
  const kind = request.resourceType();
  return kind === 'fetch' || kind === 'xhr' || kind === 'document' && request.method() !== 'GET';
}

/**
 * @param {string} id
 * @param {Request} request a document's, a fetch or an XHR
 */
function started(id, request) {
  const { attempt } = running;
  if (!attempt) return;
  read(request, () => request.allHeaders(), headers => tellCookies(attempt, headers?.cookie));
  if (!isCallOrForm(request) || request.method() === 'GET') return;
  const body = request.postDataBuffer();
  const late = !body && sentBodies.sentBy(serverSide(request));
  if (body) tellBody(attempt, id, false, body);
  else if (late) read(request, () => late, sent => tellBody(attempt, id, false, sent?.length ? sent : undefined));
  else if (request.headers()['content-type']) tellBody(attempt, id, false, undefined); // Playwright is not told what a Blob holds
}

/**
 * Spares the reading of what retrial would not record: see driver.ReadsReply.
 * @param {Response} response
 */
function isWorthReading(response) {
  const [request, status, headers] = [response.request(), response.status(), response.headers()];
  const hasBody = request.method() !== 'HEAD' && (status >= 400 || status < 300 && status !== 204);
  const isStream = /^(text\/event-stream|multipart\/x-mixed-replace|audio\/|video\/)/i.test(headers['content-type'] ?? '');
  return hasBody && !isStream && (status >= 400 || isCallOrForm(request)) && !(Number(headers['content-length']) > settings.maxBody);
}

/**
 * @param {string} id
 * @param {Response} response to a document's request, a fetch or an XHR
 */
function answered(id, response) {
  const { attempt } = running;
  if (!attempt) return;
  read(response, () => response.allHeaders(), headers => tellCookies(attempt, headers?.['set-cookie']));
  if (isWorthReading(response)) arriving.set(response.request(), { id, response, attempt });
}

/**
 * @param {Request} request
 * @param {boolean} whole
 */
function ended(request, whole) {
  const reply = arriving.get(request);
  if (!reply) return;
  arriving.delete(request);
  const { id, response, attempt } = reply;
  read(response, whole ? () => response.body() : () => soFar(response), body => tellBody(attempt, id, true, body));
}

/**
 * Returns what the browser has of a reply that reports no end, for which response.body() would wait for ever.
 * @param {Response} response
 * @returns {Promise<Buffer>}
 */
async function soFar(response) {
  return serverSide(response)._getResponseBodyCallback();
}

/** Resolves when the bodies that are to be had now have been reported. */
async function settled() {
  // Chromium reports no end of a fetch that must not be cached and that the page does not read, or leaves.
  for (const [request, { response }] of arriving) {
    if (response.status() >= 400 || response.headers()['content-length']) ended(request, false);
  }
  await Promise.race([Promise.all(reading), sleep(SETTLE_MS, undefined, { ref: false })]);
}

/** Forgets the replies of an attempt that is over. */
function forget() {
  arriving.clear();
  reading.clear();
}

/**
 * Reports what a request of an APIRequestContext sends.
 * @param {Attempt} attempt
 * @param {string} id
 * @param {{postData?: Buffer, jsonData?: unknown, formData?: Field[], multipartData?: Field[]}} params
 * @typedef {{name: string, value?: string}} Field
 */
function ownSent(attempt, id, { postData, jsonData, formData, multipartData }) {
  const fields = (formData ?? multipartData)?.map(({ name, value }) => [name, value ?? '(a file)']);
  const json = jsonData === undefined || typeof jsonData === 'string' ? jsonData : JSON.stringify(jsonData);
  const text = json ?? (fields && String(new URLSearchParams(fields)));
  if (postData || text) tellBody(attempt, id, false, postData ?? Buffer.from(text ?? ''));
}

/**
 * Reports the reply to a request of an APIRequestContext, which Playwright holds whole.
 * @param {Attempt} attempt
 * @param {string} id
 * @param {any} context
 * @param {string} fetchUid
 */
function ownAnswered(attempt, id, context, fetchUid) {
  read(context, () => context._channel.fetchResponseBody({ fetchUid }, { timeout: 0 }), result => tellBody(attempt, id, true, result?.binary));
}

module.exports = { install, keepReplies, started, answered, ended, settled, forget, ownSent, ownAnswered };
