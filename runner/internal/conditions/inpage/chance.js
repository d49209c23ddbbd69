// What a page leaves to chance: its random numbers, and the time of day.
/* oxlint-disable no-unused-vars -- install.js uses them */

/**
 * Returns a repeatable source of 32-bit numbers: a counter, scrambled.
 * @param {number} seed
 * @param {number} salt gives one seed several streams
 */
function generator(seed, salt) {
  /** @param {number} n */
  const scramble = n => {
    n = Math.imul(n ^ n >>> 16, 0x85ebca6b);
    n = Math.imul(n ^ n >>> 13, 0xc2b2ae35);
    return (n ^ n >>> 16) >>> 0;
  };
  let counter = scramble(scramble(seed) + salt);
  return () => scramble(counter = counter + 0x9e3779b9 | 0);
}

/**
 * @param {Reporter} report
 * @param {string} what
 * @param {() => number} next
 */
function reportingUse(report, what, next) {
  let used = false;
  return () => {
    if (!used) report(what);
    used = true;
    return next();
  };
}

/**
 * @param {Reporter} report
 * @param {() => number} source
 */
function seedMath(report, source) {
  const next = reportingUse(report, 'math', source);
  Math.random = () => (next() * 2 ** 21 + (next() >>> 11)) / 2 ** 53;
}

/**
 * @param {Reporter} report
 * @param {() => number} source
 */
function seedCrypto(report, source) {
  const next = reportingUse(report, 'crypto', source);
  const { getRandomValues } = Crypto.prototype;
  Crypto.prototype.getRandomValues = function (/** @type {any} */ array) {
    getRandomValues.call(this, array); // it refuses what it should
    const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
    bytes.set(bytes.map(next));
    return array;
  };
  if ('randomUUID' in crypto) {
    const digit = (/** @type {string} */ place) => (place === 'v' ? 8 + next() % 4 : next() % 16).toString(16);
    Crypto.prototype.randomUUID = () => /** @type {any} */ ('hhhhhhhh-hhhh-4hhh-vhhh-hhhhhhhhhhhh'.replace(/[hv]/g, digit));
  }
}

/**
 * Shifts the clock and lets it run: under a frozen one, a debounce that reads the time would never fire.
 * @param {Reporter} report
 * @param {number | undefined} start what the first look is to give; without it the clock is only watched
 * @param {number | undefined} shift
 */
function shiftClock(report, start, shift) {
  const RealDate = Date;
  const realNow = Date.now;
  const now = () => {
    const real = realNow();
    if (shift === undefined) {
      shift = (start ?? real) - real;
      report('clock', { clock: real + shift, shift });
    }
    return real + shift;
  };
  RealDate.now = now;
  globalThis.Date = RealDate.prototype.constructor = new Proxy(RealDate, {
    apply: () => new RealDate(now()).toString(),
    construct: (target, parts, newTarget) => Reflect.construct(target, parts.length ? parts : [now()], newTarget),
  });
}
