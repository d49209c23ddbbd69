// Reports a page's timers, and keeps the watched ones from firing until retrial releases them.
/* oxlint-disable no-unused-vars -- install.js uses them */

/**
 * A shorter timer is reported only once it has fired. If it sets itself again, as an animation by script does, the whole
 * loop is one wait.
 */
const LONG_TIMER_MS = 50;

/** @param {Waits} waits */
function followTimers(waits) {
  const soon = setTimeout.bind(window);
  for (const [setters, clearers] of [
    [['setTimeout', 'setInterval'], ['clearTimeout', 'clearInterval']],
    [['requestAnimationFrame'], ['cancelAnimationFrame']],
    [['requestIdleCallback'], ['cancelIdleCallback']],
  ]) {
    const family = new TimerFamily(waits, soon);
    setters.forEach(name => family.followSetter(name));
    clearers.forEach(name => family.followClearer(name));
  }
}

/**
 * Names the code that set a timer. It is undefined for code that did not come from the app, such as the test's own.
 * @param {string | undefined} stack taken in the function that the code called
 */
function callSite(stack) {
  const match = /^\s*at (?:(?:async |new )?(\S+).*? \()?https?:\/\/[^/]+([^?#]*)\S*?(:\d+:\d+)\)?$/.exec(String(stack).split('\n')[2] ?? '');
  if (!match) return undefined;
  const [, caller, script, position] = match;
  const name = caller?.split('.').at(-1);
  return (name && name !== '<anonymous>' ? `in ${name} ` : '') + `at ${script}${position}`;
}

/**
 * A timer that has been set.
 * @typedef {object} Timer
 * @property {Wait} wait
 * @property {string} site
 * @property {Function} callback
 * @property {boolean} short
 * @property {boolean} [held]
 * @property {boolean} [continued] it has set the next round of its loop
 */

/** The timers of some functions, any of whose handles the same functions clear. */
class TimerFamily {
  /** @type {Map<unknown, Timer>} by handle */
  live = new Map();
  /** @type {Timer | undefined} */
  running;

  /**
   * @param {Waits} waits
   * @param {(callback: () => void) => unknown} soon the browser's own setTimeout
   */
  constructor(waits, soon) {
    this.waits = waits;
    this.soon = soon;
  }

  /** @param {string} name */
  followSetter(name) {
    const global = /** @type {any} */ (window);
    const schedule = global[name];
    global[name] = (/** @type {any} */ callback, /** @type {any[]} */ ...rest) => {
      const site = typeof callback === 'function' ? callSite(new Error().stack) : undefined;
      if (!site) return schedule(callback, ...rest);
      const delay = name.startsWith('set') ? Math.max(0, Math.round(Number(rest[0]) || 0)) : undefined;
      const text = [name, ...delay === undefined ? [] : [delay, 'ms'], site].join(' ');
      const note = () => this.note(handle, text, { site, callback, short: (delay ?? 0) < LONG_TIMER_MS });
      const handle = schedule((/** @type {unknown[]} */ ...args) => this.due(handle, () => {
        if (name === 'setInterval') note();
        callback.apply(window, args);
      }), ...rest);
      note();
      return handle;
    };
  }

  /** @param {string} name */
  followClearer(name) {
    const global = /** @type {any} */ (window);
    const clear = global[name];
    global[name] = (/** @type {unknown} */ handle) => {
      const timer = this.live.get(handle);
      this.live.delete(handle);
      if (timer?.wait.fired !== undefined) this.waits.tell('ended', timer.wait);
      else if (timer && (timer.wait.watched || !timer.short)) this.waits.tell('cleared', timer.wait);
      return clear(handle);
    };
  }

  /**
   * @param {unknown} handle
   * @param {string} text
   * @param {Omit<Timer, 'wait'>} timer
   */
  note(handle, text, timer) {
    const { running } = this;
    if (running?.short && timer.short && !running.continued && (running.callback === timer.callback || running.site === timer.site)) {
      running.continued = true;
      this.live.set(handle, { ...timer, wait: running.wait });
      return;
    }
    const wait = this.waits.begin('timer', text);
    if (wait.watched || !timer.short) this.waits.tell('set', wait);
    this.live.set(handle, { ...timer, wait });
  }

  /**
   * @param {unknown} handle
   * @param {() => void} run
   */
  due(handle, run) {
    const timer = this.live.get(handle);
    if (!timer || timer.held) return;
    const { wait } = timer;
    const isFirstRound = wait.fired === undefined;
    const fire = () => {
      if (!this.live.delete(handle)) return; // it was cleared while it was held
      wait.fired ??= this.waits.now();
      this.running = timer;
      try {
        run();
      } finally {
        this.running = undefined;
        if (!timer.continued) this.waits.tell('ended', wait);
        else if (isFirstRound && [...this.live.values()].some(next => next.wait === wait)) this.waits.tell('set', wait);
      }
    };
    timer.held = wait.watched && isFirstRound;
    if (timer.held) this.waits.hold(wait, () => this.soon(fire));
    else fire();
  }
}
