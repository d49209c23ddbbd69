// Reports a page's animations and transitions, and slows the watched ones until retrial releases them.
/* oxlint-disable no-unused-vars -- install.js uses them */

/** A held animation creeps. One that stood still would look finished to a step that waits for its target to settle. */
const CREEP = 0.02;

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
