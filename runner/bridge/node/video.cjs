// Takes the pictures of an attempt's video from one page at a time. It needs no ffmpeg.
'use strict';
const { setTimeout: pause } = require('node:timers/promises');
const probe = require('./probe.cjs');
const settings = require('./settings.cjs');

/** @typedef {import('playwright-core').Page} Page */
/** @typedef {{page: Page, take: (jpeg: string) => unknown, last?: string, stop: Promise<() => unknown>}} Camera */

const FRAME_MS = 200;
/** A test may draw on the blank page and never leave it. */
const BLANK_MS = 500;
const START_MS = 5000;
const QUALITY = 60;
const WIDTH = 800;

/** @type {Camera | undefined} */
let camera;

/**
 * @param {Page} page
 * @param {(jpeg: string) => unknown} take gets each picture, in base64
 */
function record(page, take) {
  if (!settings.video) return;
  if (camera?.page === page) {
    // A page that stands still sends nothing new.
    camera.take = take;
    if (camera.last) take(camera.last);
    return;
  }
  const previous = camera;
  if (previous && !previous.page.isClosed()) previous.stop.then(stop => stop()).catch(() => {});
  /** @param {string} jpeg */
  const picture = jpeg => next.take(next.last = jpeg);
  const chromium = (page.context().browser()?.browserType().name() ?? 'chromium') === 'chromium';
  const recording = borrow(page, picture) ?? (chromium ? overCDP : overScreencast)(page, picture);
  /** @type {Camera} */
  const next = { page, take, stop: recording.catch(() => () => {}) };
  camera = next;
}

/**
 * Takes the pictures of Playwright's own video, where it is recording one: a second screencast would cost as much again.
 * @param {any} page
 * @param {(jpeg: string) => unknown} picture
 * @returns {Promise<() => unknown> | undefined}
 */
function borrow(page, picture) {
  const inner = page.context()._options?.recordVideo && page._connection?.toImpl?.(page);
  /** @type {Buffer | undefined} */
  let waiting;
  let stopped = false;
  const listener = (/** @type {{buffer: Buffer}} */ frame) => {
    if (stopped) return;
    if (!waiting) {
      setTimeout(() => {
        if (waiting && !stopped) picture(waiting.toString('base64'));
        waiting = undefined;
      }, FRAME_MS / 2).unref();
    }
    waiting = frame.buffer;
  };
  const original = inner?.screencast?.onScreencastFrame;
  const event = inner?.constructor?.Events?.ScreencastFrame;
  if (original) {
    inner.screencast.onScreencastFrame = function (/** @type {any[]} */ ...args) {
      listener(args[0]);
      return original.apply(this, args);
    };
  } else if (event) {
    inner.on(event, listener);
  } else {
    return undefined;
  }
  return Promise.resolve(() => stopped = true);
}

/**
 * A session of our own leaves Playwright's video and trace as they are. A running screencast scales every frame that the
 * page draws, so it is stopped after each new picture and started again a little later.
 * @param {Page} page
 * @param {(jpeg: string) => unknown} picture
 */
async function overCDP(page, picture) {
  const rest = () => pause(FRAME_MS, undefined, { ref: false });
  if (settings.skipFirstPicture) {
    const navigated = new Promise(resolve => page.once('framenavigated', resolve));
    if (page.url() === 'about:blank') await Promise.race([navigated, pause(BLANK_MS, undefined, { ref: false })]);
    await rest();
  }
  const session = await probe.quietly(page, START_MS, () => page.context().newCDPSession(page));
  /** @type {typeof session.send} */
  const send = (method, params) => probe.quietly(page, START_MS, () => session.send(method, params));
  const start = () => send('Page.startScreencast', { format: 'jpeg', quality: QUALITY, maxWidth: WIDTH, maxHeight: WIDTH });
  let [last, resting, ended] = ['', false, false];
  const startAgain = async () => {
    await rest();
    resting = false;
    if (!ended && !page.isClosed()) start().catch(startAgain); // a page that is between two documents refuses
  };
  session.on('Page.screencastFrame', ({ data, sessionId }) => {
    send('Page.screencastFrameAck', { sessionId }).catch(() => {});
    if (resting || data === last) return;
    [last, resting] = [data, true];
    picture(data);
    send('Page.stopScreencast').catch(() => {});
    void startAgain();
  });
  await start().catch(() => void startAgain());
  return () => {
    ended = true;
    return probe.quietly(page, START_MS, () => session.detach());
  };
}

/**
 * A page has only one screencast, so ours gives way when the test starts its own.
 * @param {Page} page
 * @param {(jpeg: string) => unknown} picture
 */
async function overScreencast(page, picture) {
  const { screencast } = page;
  const start = screencast.start;
  await probe.quietly(page, START_MS, () =>
    screencast.start({ quality: QUALITY, onFrame: frame => void picture(frame.data.toString('base64')) }));
  const stop = () => {
    if (screencast.start === start) return undefined;
    screencast.start = start;
    return probe.quietly(page, START_MS, () => screencast.stop()).catch(() => {});
  };
  screencast.start = async options => {
    await stop();
    return screencast.start(options);
  };
  return stop;
}

module.exports = { record };
