// Waiting inside the page: look, and look again when something has changed.

/** Changes that no mutation announces. A slow tick catches the rest, such as a value set by a script. */
const WAKING_EVENTS = ["input", "change", "focusin", "transitionend", "animationend", "hashchange", "popstate"];

/** How long an assertion keeps to itself that it has seen its element, in the hope of passing first. */
const FIRST_MATCH_REPORT_DELAY = 50;

/** A page that changes itself in thousands of microtasks is looked at a few times, and then when its task is over. */
const LOOKS_IN_A_TASK = 4;

/** The reason for removing listeners. Given none, the browser would make an exception, with its stack trace. */
const STOPPED = "stopped";

/**
 * What a look can ask of the wait that it is part of.
 * @typedef {object} Waiting
 * @property {() => Element[]} find the locator's elements
 * @property {() => boolean} mustReport the document is about to go, and the Go side has not heard of the element yet
 */

/** @returns {EventTarget & {currentEntry: unknown} | undefined} */
function navigationApi() {
  const api = /** @type {any} */ (window).navigation;
  return api?.currentEntry && api instanceof EventTarget ? /** @type {any} */ (api) : undefined;
}

/**
 * Resolves in a task of its own. Unlike a timer, a message is not held back in a background tab.
 * @returns {Promise<unknown>}
 */
function nextTask() {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.addEventListener("message", () => resolve(port1.close()));
    port1.start();
    port2.postMessage(0);
  });
}

/**
 * @param {number} milliseconds
 * @returns {Promise<unknown>}
 */
function timePassed(milliseconds) {
  // Not setTimeout: it never fires in a frame that is sandboxed without scripts, and pages replace it with fakes.
  const signal = AbortSignal.timeout(Math.ceil(Math.max(0, milliseconds)));
  return new Promise((resolve) => signal.addEventListener("abort", resolve));
}

/**
 * Repeats a look until it succeeds, fails for good or runs out of time. It also returns when the locator first
 * matches, since a navigation would take that knowledge with it; the Go side then asks again.
 * @param {Question} question
 * @param {(waiting: Waiting) => Answer | Promise<Answer>} look
 * @param {boolean} [forAction] the first match is reported without delay
 * @returns {Promise<Answer>}
 */
async function waitFor(question, look, forAction) {
  const start = performance.now();
  const changes = new Changes();
  let seenAt = Infinity;
  const isNews = () => seenAt < Infinity && !question.seen;
  try {
    const search = question.locator ? compileLocator(question.locator) : () => [];
    const find = () => {
      forgetLook();
      const elements = search();
      if (elements.length) seenAt = Math.min(seenAt, performance.now());
      return elements;
    };
    if (forAction) changes.watchLeaving();
    for (;;) {
      const before = performance.now();
      changes.dirty = false;
      const result = look({ find, mustReport: () => changes.leaving && isNews() });
      const cost = performance.now() - before;
      const answer = result instanceof Promise ? await result : result;
      const now = performance.now();
      const reportAt = isNews() ? seenAt + (forAction || changes.leaving ? 0 : FIRST_MATCH_REPORT_DELAY) : Infinity;
      const left = Math.min(start + question.budget, reportAt) - now;
      if (!answer.kind || answer.final || left <= 0) return { ...answer, seen: seenAt < Infinity };
      const tick = Math.max(4 * cost, Math.min(100, 10 + (now - start) / 4));
      // Until the element has been seen no change may go unexamined, whatever that costs: healing relies on it.
      const mayRest = cost >= 2 && (question.seen || seenAt < Infinity);
      await changes.next(mayRest ? Math.min(left, 2 * cost) : 0, Math.min(left, tick));
    }
  } catch (error) {
    if (error instanceof InvalidInput) return { kind: "invalid", final: true, received: error.message };
    throw error;
  } finally {
    changes.stop();
  }
}

/** Tells a wait when to look again. It watches nothing until the first look has failed. */
class Changes {
  dirty = false;
  leaving = false;
  #wake = () => {};
  #looksInTask = 0;
  /** @type {Promise<unknown> | undefined} */
  #taskEnd;
  #listening = new AbortController();
  /** @type {MutationObserver | undefined} */
  #observer;
  /** @type {WeakSet<Node>} */
  #observed = new WeakSet();

  #changed = () => {
    this.dirty = true;
    this.#wake();
  };

  #left = (/** @type {any} */ event) => {
    this.leaving ||= !event.destination?.sameDocument;
    this.#changed();
  };

  watchLeaving() {
    const { signal } = this.#listening;
    navigationApi()?.addEventListener("navigate", this.#left, { signal });
    window.addEventListener("pagehide", this.#left, { signal });
  }

  /**
   * Resolves at the next change, or after `longest` ms. The page first gets `rest` ms to itself.
   * @param {number} rest
   * @param {number} longest
   */
  async next(rest, longest) {
    this.#observe();
    if (this.#looksInTask++ === 0) this.#taskEnd = nextTask().then(() => (this.#looksInTask = 0));
    if (rest) await timePassed(rest);
    else if (this.#looksInTask > LOOKS_IN_A_TASK) await this.#taskEnd;
    if (this.dirty) return;
    await new Promise((resolve) => {
      this.#wake = () => resolve(0);
      void timePassed(longest - rest).then(resolve);
    });
  }

  #observe() {
    if (!this.#observer) {
      this.#observer = new MutationObserver(this.#changed);
      this.watchLeaving();
      for (const type of WAKING_EVENTS)
        window.addEventListener(type, this.#changed, { capture: true, signal: this.#listening.signal });
    }
    for (const root of rootsBelow(document)) {
      if (this.#observed.has(root)) continue;
      this.#observed.add(root);
      this.#observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
    }
  }

  stop() {
    this.#observer?.disconnect();
    this.#listening.abort(STOPPED);
  }
}
