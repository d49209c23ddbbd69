// Reports what happens in every page to the attempt that is running at the time.
'use strict';
const { setTimeout: sleep } = require('node:timers/promises');
const bodies = require('./bodies.cjs');
const link = require('./link.cjs');
const locators = require('./locators.cjs');
const running = require('./running.cjs');
const sockets = require('./sockets.cjs');
const { clip } = require('./steps.cjs');
const video = require('./video.cjs');

/** @typedef {import('./attempt.cjs').Attempt} Attempt */
/** @typedef {import('playwright-core').Page} Page */
/** @typedef {import('playwright-core').Request} Request */

/**
 * @typedef {object} Tab
 * @property {string} id
 * @property {Request} [loading] the request for a document that has not been committed
 * @property {boolean} [answered] that request has had its response or has failed
 * @property {object[]} story the events that led to its document, to be told again to a later test
 * @property {Attempt} [toldTo]
 */

const LIMITS = { console: 2000, pageError: 200, request: 5000 };
const WITH_HEADERS = new Set(['document', 'fetch', 'xhr']);

/** @type {WeakMap<object, Tab>} by main frame, which a popup has before it has a page */
const tabs = new WeakMap();
/** @type {WeakMap<Request, {id: string, tab?: Tab}>} */
const requests = new WeakMap();
/** @type {WeakMap<Attempt, Record<string, number>>} */
const counts = new WeakMap();
const watched = new WeakSet();
const closedOnPurpose = new WeakSet();
const persistent = new WeakSet();
let ids = 0;

/**
 * @param {object} event
 * @param {Tab} [tab] the tab to whose story it belongs
 */
function tell(event, tab) {
  const attempt = running.attempt;
  if (tab && attempt) introduce(tab, attempt);
  tab?.story.push(event);
  attempt?.send(event);
}

/**
 * Tells an attempt how a page that an earlier test opened came to be what it is.
 * @param {Tab} tab
 * @param {Attempt} attempt
 */
function introduce(tab, attempt) {
  if (tab.toldTo === attempt) return;
  tab.toldTo = attempt;
  for (const event of tab.story) attempt.send(event);
}

/**
 * Counts an event against its limit.
 * @param {keyof typeof LIMITS} kind
 */
function allowed(kind) {
  const attempt = running.attempt;
  if (!attempt) return false;
  const count = counts.get(attempt) ?? {};
  counts.set(attempt, count);
  count[kind] = (count[kind] ?? 0) + 1;
  if (count[kind] === LIMITS[kind] + 1) attempt.send({ type: 'cap', text: `${kind} events after the first ${LIMITS[kind]} were left out` });
  return count[kind] <= LIMITS[kind];
}

/** @param {object} mainFrame */
function tabOf(mainFrame) {
  const tab = tabs.get(mainFrame) ?? { id: `p${++ids}`, story: [] };
  tabs.set(mainFrame, tab);
  return tab;
}

/**
 * @param {{on(event: any, listener: any): unknown}} emitter
 * @param {string} event
 * @param {(argument: any) => unknown} listener
 */
function on(emitter, event, listener) {
  emitter.on(event, (/** @type {any} */ argument) => void link.safely(() => listener(argument)));
}

/** @param {import('playwright-core').BrowserContext} context */
function watchContext(context) {
  if (watched.has(context)) return;
  watched.add(context);
  sockets.prepare(context);
  on(context, 'page', watchPage);
  on(context, 'request', requestStarted);
  on(context, 'response', responded);
  on(context, 'requestfinished', request => requestEnded(request));
  on(context, 'requestfailed', request => requestEnded(request, request.failure()?.errorText ?? 'failed'));
  context.pages().forEach(watchPage);
  const browser = context.browser();
  if (!browser) return on(context, 'close', () => closedOnPurpose.has(context) || tell({ type: 'crashed', text: 'the browser died' }));
  if (watched.has(browser)) return undefined;
  watched.add(browser);
  const remote = /** @type {any} */ (browser)._connection?.isRemote?.();
  const death = remote ? { type: 'lost', text: 'the connection to the browser broke' } : { type: 'crashed', text: 'the browser died' };
  // A remote browser is closed by hanging up, with no call that could be seen.
  const close = browser.close;
  browser.close = function (...args) {
    closing(browser);
    return close.apply(this, args);
  };
  return on(browser, 'disconnected', () => closedOnPurpose.has(browser) || tell(death));
}

/** @param {Page} page */
function watchPage(page) {
  if (watched.has(page)) return;
  watched.add(page);
  locators.follow(page.mainFrame());
  bodies.keepReplies(page);
  const tab = tabOf(page.mainFrame());
  tell({ type: 'pageOpened', page: tab.id });
  const committed = () => {
    tab.loading = undefined;
    tell({ type: 'committed', page: tab.id, url: clip(page.url()) }, tab);
  };
  if (tab.answered) committed();
  on(page, 'framenavigated', frame => {
    // The event also stands for a change of the URL within a document.
    if (frame !== page.mainFrame()) return;
    if (tab.loading ? tab.answered : !/^(https?|file):/.test(page.url())) committed();
  });
  on(page, 'load', () => tell({ type: 'loaded', page: tab.id }, tab));
  on(page, 'close', () => tell({ type: 'pageClosed', page: tab.id }));
  on(page, 'crash', () => tell({ type: 'crashed', text: 'the page\'s renderer died' }, tab));
  on(page, 'download', download => tell({ type: 'download', text: clip(download.suggestedFilename()), url: clip(download.url()) }));
  on(page, 'pageerror', error => allowed('pageError') && tell({ type: 'pageError', text: clip(error), stack: clip(error.stack, 8000) }));
  on(page, 'websocket', socket => allowed('request') && sockets.follow(socket, page, tab.id));
  page.on('console', logged);
}

/** @param {import('playwright-core').ConsoleMessage} message */
function logged(message) {
  link.safely(() => {
    // Without a listener, Playwright stops building an object for each line of a flood.
    if (!allowed('console')) return running.attempt && message.page?.()?.off('console', logged);
    const { url, lineNumber } = message.location();
    return tell({ type: 'console', level: message.type(), text: clip(message.text()), source: url && `${clip(url)}:${lineNumber + 1}` });
  });
}

/**
 * Returns the main frame that a request navigates. That of a popup has no page yet, and so no public way to it.
 * @param {Request} request
 */
function navigatedBy(request) {
  if (!request.isNavigationRequest() || request.serviceWorker()) return undefined;
  const frame = /** @type {any} */ (request)._initializer?.frame?._object ?? request.frame();
  return frame.parentFrame() ? undefined : frame;
}

/** @param {Request} request */
function requestStarted(request) {
  const frame = navigatedBy(request);
  if (!frame && !allowed('request')) return;
  const tab = frame && tabOf(frame);
  const id = `r${++ids}`;
  const kind = request.resourceType();
  requests.set(request, { id, tab });
  if (tab) Object.assign(tab, { loading: request, answered: false, story: [] });
  tell({
    type: 'request', request: id, page: tab?.id ?? pageOf(request), method: request.method(), url: clip(request.url(), 8000), kind,
    main: Boolean(tab), headers: WITH_HEADERS.has(kind) ? request.headers() : undefined,
  }, tab);
  if (WITH_HEADERS.has(kind)) bodies.started(id, request);
}

/** @param {Request} request */
function pageOf(request) {
  try {
    return idOf(request.frame().page());
  } catch {
    return ''; // a service worker's, or that of a popup which is still opening
  }
}

/** @param {import('playwright-core').Response} response */
function responded(response) {
  const request = response.request();
  const { id, tab } = requests.get(request) ?? {};
  if (!id) return;
  if (tab?.loading === request) tab.answered = true;
  const headers = WITH_HEADERS.has(request.resourceType()) ? response.headers() : undefined;
  tell({ type: 'response', request: id, status: response.status(), headers, cached: response.fromServiceWorker() }, tab);
  if (headers) bodies.answered(id, response);
}

/**
 * @param {Request} request
 * @param {string} [error]
 */
function requestEnded(request, error) {
  const { id, tab } = requests.get(request) ?? {};
  if (!id) return;
  if (error && tab?.loading === request) tab.loading = undefined;
  tell({ type: 'requestEnded', request: id, error }, tab);
  bodies.ended(request, !error);
}

/**
 * Makes a page the one that the attempt's video and its failures are of.
 * @param {Page} page
 */
function show(page) {
  const attempt = running.attempt;
  if (!attempt || attempt.page === page) return;
  attempt.page = page;
  watchContext(page.context());
  watchPage(page);
  page.off('console', logged).on('console', logged);
  const tab = tabOf(page.mainFrame());
  introduce(tab, attempt);
  attempt.send({ type: 'show', page: tab.id, text: page.context().browser()?.version() });
  video.record(page, jpeg => running.attempt?.page === page && !link.congested() && tell({ type: 'picture', jpeg }));
}

/** @param {any} owner a page, context or browser that the test or Playwright is closing */
function closing(owner) {
  closedOnPurpose.add(owner);
  // A persistent context takes its browser with it, and an Electron app its context.
  const follower = persistent.has(owner) ? owner.browser() : owner._type === 'ElectronApplication' && owner.context();
  if (follower) closedOnPurpose.add(follower);
}

/** @param {any} launched what launchPersistentContext gave */
function notePersistent(launched) {
  if (launched?.context?._object) persistent.add(launched.context._object);
  return launched;
}

/** @param {Page} page */
function idOf(page) {
  return tabOf(page.mainFrame()).id;
}

/** @param {Page} page */
function navigating(page) {
  return tabOf(page.mainFrame()).loading !== undefined;
}

/**
 * When a browser dies its pages close first. This waits a moment to hear whether that is what happened.
 * @param {Page} page
 */
async function deathKnown(page) {
  const context = page.context();
  if (!page.isClosed() || closedOnPurpose.has(page) || closedOnPurpose.has(context)) return;
  for (let i = 0; i < 10 && context.browser()?.isConnected(); i++) await sleep(50);
}

module.exports = { allowed, watchContext, show, closing, notePersistent, idOf, navigating, deathKnown };
