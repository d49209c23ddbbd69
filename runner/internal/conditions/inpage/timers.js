// Reports a page's timers and animations, and keeps the watched ones from ending until retrial releases them.
/* oxlint-disable no-unused-vars -- install.js uses them */

/**
 * One wait for a timer or a message, or one play of an animation.
 * @typedef {{id: number, kind: string, text: string, since: number, watched: boolean}} Wait
 */

/** A loop that draws every frame would drown the rest. */
const MAX_ALIKE = 30;
/** A shorter timer is reported only when it fires. */
const LONG_TIMER_MS = 50;
/** A held animation creeps. One that stood still would look finished to a step that waits for its target to settle. */
const CREEP = 0.02;

class Waits {
  now = performance.now.bind(performance);
  count = 0;
  /** @type {Map<string, number>} */
  ended = new Map();
  /** @type {Map<number, () => void>} */
  held = new Map();

  /**
   * @param {Report} report
   * @param {RegExp[]} watched
   */
  constructor(report, watched) {
    this.report = report;
    this.watched = watched;
  }

  /**
   * @param {string} kind
   * @param {string} text
   * @returns {Wait}
   */
  begin(kind, text) {
    return { id: ++this.count, kind, text, since: this.now(), watched: this.watched.some(pattern => pattern.test(text)) };
  }

  /**
   * @param {string} what
   * @param {Wait} wait
   */
  tell(what, wait) {
    const alike = this.ended.get(wait.text) ?? 0;
    if (what === 'ended') this.ended.set(wait.text, alike + 1);
    if (wait.watched || alike < MAX_ALIKE || what === 'cleared') this.report(what, { ...wait, age: this.now() - wait.since });
  }

  /**
   * @param {Wait} wait
   * @param {() => void} resume
   */
  hold(wait, resume) {
    this.held.set(wait.id, resume);
    this.tell('due', wait);
  }

  /** @param {number} id */
  release(id) {
    this.held.get(id)?.();
    this.held.delete(id);
  }
}

/** @param {Waits} waits */
function followTimers(waits) {
  const soon = setTimeout.bind(window);
  followScheduler(waits, soon, ['setTimeout', 'setInterval'], ['clearTimeout', 'clearInterval']);
  followScheduler(waits, soon, ['requestAnimationFrame'], ['cancelAnimationFrame']);
  followScheduler(waits, soon, ['requestIdleCallback'], ['cancelIdleCallback']);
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
 * @param {Waits} waits
 * @param {(callback: () => void) => unknown} soon the browser's own setTimeout
 * @param {string[]} setters functions whose handles any of the clearers takes
 * @param {string[]} clearers
 */
function followScheduler(waits, soon, setters, clearers) {
  const global = /** @type {any} */ (window);
  /** @type {Map<unknown, {wait: Wait, announced: boolean, held?: boolean}>} by handle */
  const live = new Map();
  for (const name of setters) {
    const schedule = global[name];
    global[name] = function (/** @type {any} */ callback, /** @type {any[]} */ ...rest) {
      const site = typeof callback === 'function' ? callSite(new Error().stack) : undefined;
      if (!site) return schedule(callback, ...rest);
      const delay = name.startsWith('set') ? Math.max(0, Math.round(Number(rest[0]) || 0)) : undefined;
      const begin = () => {
        const wait = waits.begin('timer', [name, ...delay === undefined ? [] : [delay, 'ms'], site].join(' '));
        const announced = wait.watched || (delay ?? 0) >= LONG_TIMER_MS;
        if (announced) waits.tell('set', wait);
        live.set(handle, { wait, announced });
      };
      const handle = schedule((/** @type {unknown[]} */ ...args) => {
        const timer = live.get(handle);
        if (!timer || timer.held) return;
        const fire = () => {
          waits.tell('ended', timer.wait);
          if (!live.delete(handle)) return;
          if (name === 'setInterval') begin();
          callback.apply(window, args);
        };
        timer.held = timer.wait.watched;
        if (timer.held) waits.hold(timer.wait, () => soon(fire));
        else fire();
      }, ...rest);
      begin();
      return handle;
    };
  }
  for (const name of clearers) {
    const clear = global[name];
    global[name] = function (/** @type {unknown} */ handle) {
      const timer = live.get(handle);
      if (timer?.announced) waits.tell('cleared', timer.wait);
      live.delete(handle);
      return clear(handle);
    };
  }
}

/** @param {Waits} waits */
function followAnimations(waits) {
  const known = new WeakSet();
  /**
   * @param {Animation} animation
   * @param {Element} element
   */
  const follow = (animation, element) => {
    if (known.has(animation) || animation.effect?.getComputedTiming().endTime === Infinity) return;
    known.add(animation);
    const { animationName, transitionProperty, id } = /** @type {any} */ (animation);
    const target = element.localName + (element.id ? `#${element.id}` : element.classList[0] ? `.${element.classList[0]}` : '');
    const wait = waits.begin('animation', `${animationName || transitionProperty || id || 'animate()'} on ${target}`);
    waits.tell('set', wait);
    for (const type of ['finish', 'cancel']) animation.addEventListener(type, () => waits.tell('ended', wait), { once: true });
    if (!wait.watched) return;
    const rate = animation.playbackRate;
    animation.playbackRate = rate * CREEP;
    waits.hold(wait, () => animation.playbackRate = rate);
  };
  for (const type of ['animationstart', 'transitionrun']) {
    addEventListener(type, ({ target }) => {
      if (target instanceof Element) target.getAnimations().forEach(animation => follow(animation, target));
    }, true);
  }
  const { animate } = Element.prototype;
  Element.prototype.animate = function (...args) {
    const animation = animate.apply(this, args);
    follow(animation, this);
    return animation;
  };
}
