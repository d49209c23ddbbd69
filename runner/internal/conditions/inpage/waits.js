// What timers, animations and messages have in common: a page waits for them, and retrial may make it wait longer.
/* oxlint-disable no-unused-vars -- install.js uses them */

/**
 * One wait for a timer or a message, or one play of an animation.
 * @typedef {{id: number, kind: string, text: string, since: number, watched: boolean, fired?: number}} Wait
 */

/** A timer that is set again and again would drown the rest. */
const MAX_ALIKE = 30;

class Waits {
  now = performance.now.bind(performance);
  count = 0;
  /** @type {Map<string, number>} */
  ended = new Map();
  /** @type {Map<number, () => void>} */
  held = new Map();

  /**
   * @param {Reporter} report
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
    const now = this.now();
    if (wait.watched || alike < MAX_ALIKE || what === 'cleared') {
      this.report(what, { id: wait.id, kind: wait.kind, text: wait.text, age: now - wait.since, sinceFired: now - (wait.fired ?? now) });
    }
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
