// The matchers about how an element is drawn.

/**
 * A colour as a canvas writes it, so that `red`, `#f00` and `rgb(255, 0, 0)` are one. Other values stay as they are.
 * @param {string} value
 */
function normalColour(value) {
  const isColour = CSS.supports("color", value) && !/^(inherit|initial|unset|revert|currentcolor)|var\(/i.test(value);
  const pen = isColour && new OffscreenCanvas(1, 1).getContext("2d");
  if (!pen) return value;
  pen.fillStyle = value;
  return String(pen.fillStyle);
}

/**
 * @param {string} property
 * @param {Pattern | undefined} expected
 * @returns {(element: Element) => Reading}
 */
function compileCssMatcher(property, expected) {
  if (!CSS.supports(property, "initial")) throw new InvalidInput(`${JSON.stringify(property)} is not a CSS property`);
  const test = valueTest(expected, (value) => normalColour(value.trim()));
  return (element) => {
    const received = styleOf(element).getPropertyValue(property);
    return { holds: test(received), received };
  };
}

/** @type {WeakMap<Element, number>} how much of each element was in the viewport, when it was last measured */
const viewportRatios = new WeakMap();

/**
 * Only an observer knows how much of an element is left by all the boxes and frames that clip it.
 * @param {Element} element
 */
async function measureInViewport(element) {
  viewportRatios.delete(element);
  /** @type {IntersectionObserver | undefined} */
  let observer;
  const measured = new Promise((resolve) => {
    observer = new IntersectionObserver(([entry]) => resolve(viewportRatios.set(element, entry.intersectionRatio)));
    observer.observe(element);
    requestAnimationFrame(() => {}); // Firefox observes only when it has a frame to draw
  });
  await Promise.race([measured, timePassed(1500)]);
  observer?.disconnect();
}

/**
 * @param {number} least the share of the element that must be in view
 * @returns {(elements: Element[]) => Reading}
 */
function compileViewportMatcher(least) {
  return (elements) => {
    if (elements.length > 1) return notJustOne(elements) ?? {};
    const ratio = elements.length ? viewportRatios.get(elements[0]) : 0;
    if (ratio === undefined) return { kind: "unstable", received: "it could not be measured" };
    const received = ratio ? `${Math.floor(ratio * 100)}% of it in the viewport` : "outside the viewport";
    return { holds: ratio > 0 && ratio > least - 1e-9, received };
  };
}
