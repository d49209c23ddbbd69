// Runs before a document's own scripts, during an experiment only. It is joined with the other scripts of this folder.

/**
 * @typedef {object} Settings
 * @property {string} binding the global function that reaches retrial
 * @property {string[]} [watched] patterns for the timers, animations and messages that may end only when retrial says so
 * @property {number} document how many documents the attempt has shown before this one
 * @property {number} mathSeed 0 leaves Math.random alone
 * @property {number} cryptoSeed 0 leaves the crypto API alone
 * @property {number} [clock] the time that the first look at the clock is to give
 * @property {number} [clockShift] how far the clock is ahead, when an earlier document has had that look
 */

/**
 * Tells retrial one of these:
 * - document: a page shows a new one;
 * - clock, math, crypto: this document has used it for the first time;
 * - set, cleared, ended: the life of a timer, an animation or a message;
 * - due: a watched one waits to be released.
 * @typedef {(what: string, details?: object) => void} Reporter
 */

/** @param {Settings} settings */
// oxlint-disable-next-line no-unused-vars -- retrial appends the call
function install(settings) {
  const global = /** @type {any} */ (globalThis);
  const release = Symbol.for(settings.binding);
  const send = global[settings.binding];
  if (global[release] || !send) return;
  delete global[settings.binding];
  const { stringify } = JSON;
  /** @type {Reporter} */
  const report = (what, details) => send(stringify({ what, ...details }));

  const isPage = window === window.top;
  if (isPage && location.href !== 'about:blank') report('document');
  const waits = new Waits(report, (settings.watched ?? []).map(source => new RegExp(source)));
  Object.defineProperty(global, release, { value: waits.release.bind(waits) });
  followTimers(waits);
  followAnimations(waits);
  followMessages(waits);
  // A frame may load before or after its page has been counted.
  const salt = isPage ? settings.document : -1;
  if (settings.mathSeed) seedMath(report, generator(settings.mathSeed, salt));
  if (settings.cryptoSeed) seedCrypto(report, generator(settings.cryptoSeed, ~salt));
  shiftClock(report, settings.clock, settings.clockShift);
}
