// Where to point at an element: holding still, scrolling into view, and what lies on top.

/** @returns {Promise<unknown>} */
function nextFrame() {
  // Hidden tabs, and frames that are out of view, may get no animation frames at all.
  const patience = document.hidden ? 20 : window === window.top ? 500 : 100;
  return Promise.race([new Promise((resolve) => requestAnimationFrame(resolve)), timePassed(patience)]);
}

/**
 * The element's boxes: one for each line if it is inline, and its content's if it has none.
 * @param {Element} element
 */
function boxesOf(element) {
  if (element instanceof HTMLAreaElement) return boxesOfArea(element);
  if (getComputedStyle(element).display !== "contents") return [...element.getClientRects()];
  const range = document.createRange();
  range.selectNodeContents(element);
  return [...range.getClientRects()];
}

/**
 * Whether the element has the same place and size in two frames in a row.
 * @param {Element} element
 * @param {() => boolean} [giveUp]
 */
async function holdsStill(element, giveUp) {
  const place = () =>
    boxesOf(element)
      .map((box) => [box.x, box.y, box.width, box.height])
      .join();
  await nextFrame();
  if (giveUp?.()) return false;
  const first = place();
  await nextFrame();
  return place() === first || movesInPlace(element);
}

/** How long an element that never rests must keep to one place, in milliseconds. */
const IN_PLACE_TIME = 600;

/** @type {WeakMap<Element, {since: number, last: number, shared: DOMRect}>} what its boxes have had in common, and when */
const movingElements = new WeakMap();

/**
 * Whether the element pulses, bounces or shakes on the spot, so that a pointer at its middle stays on it. One that is
 * in a transition or an animation with an end is waited for.
 * @param {Element} element
 */
function movesInPlace(element) {
  const [box] = boxesOf(element);
  if (!box) return false;
  const now = performance.now();
  const before = movingElements.get(element);
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  const stayed = before && now - before.last < IN_PLACE_TIME && x > before.shared.left && x < before.shared.right && y > before.shared.top && y < before.shared.bottom;
  const { since, shared } = stayed ? before : { since: now, shared: box };
  const [left, top] = [Math.max(box.left, shared.left), Math.max(box.top, shared.top)];
  const [right, bottom] = [Math.min(box.right, shared.right), Math.min(box.bottom, shared.bottom)];
  movingElements.set(element, { since, last: now, shared: new DOMRect(left, top, right - left, bottom - top) });
  const endsSoon = (/** @type {Animation} */ animation) =>
    animation.playState === "running" && Number(animation.effect?.getComputedTiming().endTime) < 3000;
  for (let outer = /** @type {Element | null} */ (element); outer; outer = drawnParent(outer)) {
    if (outer.getAnimations().some(endsSoon) && now - since < 4 * IN_PLACE_TIME) return false;
  }
  return now - since >= IN_PLACE_TIME;
}

/** What can be seen of the document. On a phone that may be less than the layout viewport. */
function viewBox() {
  const view = window === window.top ? window.visualViewport : null;
  return view
    ? new DOMRect(view.offsetLeft, view.offsetTop, view.width, view.height)
    : new DOMRect(0, 0, innerWidth, innerHeight);
}

/**
 * The middle of the part of the element that is in view; null if there is none.
 * @param {Element} element
 * @returns {Point | null}
 */
function middleInView(element) {
  const view = viewBox();
  for (const box of boxesOf(element)) {
    const [left, right] = [Math.max(box.left, view.left), Math.min(box.right, view.right)];
    const [top, bottom] = [Math.max(box.top, view.top), Math.min(box.bottom, view.bottom)];
    if (right > left && (right - left) * (bottom - top) > 0.99)
      return { x: wholePixel(left, right), y: wholePixel(top, bottom) };
  }
  return null;
}

/**
 * The middle of a span, on a whole pixel where it has one: some browsers round the position of a mouse event.
 * @param {number} from
 * @param {number} to
 */
function wholePixel(from, to) {
  const middle = (from + to) / 2;
  return Math.floor(middle) >= from ? Math.floor(middle) : middle;
}

/** @param {Point} point */
function elementAt({ x, y }) {
  let element = document.elementFromPoint(x, y);
  while (element?.shadowRoot) {
    const inner = element.shadowRoot.elementFromPoint(x, y);
    if (!inner || inner === element) break;
    element = inner;
  }
  return element;
}

/**
 * The element on which a click counts as a click on this one: the text in a button need not take events itself.
 * @param {Element} element
 */
function clickArea(element) {
  if (isFormField(element) || isEditingHost(element)) return element;
  return element.closest("a, button, [role=button], [role=link]") ?? element;
}

/**
 * Why a pointer at this point would not reach the element; null if it would.
 * @param {Element} element
 * @param {Point | null} point
 * @returns {Answer | null}
 */
function obstacle(element, point) {
  const view = viewBox();
  const inView = point && point.x >= view.left && point.x < view.right && point.y >= view.top && point.y < view.bottom;
  const hit = inView && elementAt(point);
  if (!hit) return { kind: "hidden", received: "outside the viewport" };
  if (isInArea(element, hit, point)) return null;
  const area = clickArea(element);
  for (let other = /** @type {Element | null} */ (hit); other; other = drawnParent(other)) {
    if (other === area) return null;
  }
  // Text that is slotted, or that stands in an element with no box, is reported as its nearest drawn parent or host.
  const textParents = [
    hit,
    ...[...hit.childNodes].flatMap((node) => (node instanceof Text && node.assignedSlot) || []),
  ];
  if (textParents.slice(1).some((slot) => area.contains(slot))) return null;
  if (styleOf(area).display === "contents" && hit === drawnParent(area)) return null;
  return { kind: "covered", received: preview(hit) };
}

/**
 * Scrolls one of several ways, in turn: a sticky bar that covers the element in one place leaves it free in another.
 * @param {Element} element
 * @param {number} turn
 */
function scrollToElement(element, turn) {
  /** @type {ScrollLogicalPosition[]} */
  const places = ["center", "end", "start", "center"];
  const place = places[turn % places.length];
  let boxed = (element instanceof HTMLAreaElement && imageOf(element)) || element;
  while (styleOf(boxed).display === "contents") {
    const parent = drawnParent(boxed);
    if (!parent) break;
    boxed = parent;
  }
  boxed.scrollIntoView({ block: place, inline: place, behavior: "instant" });
}

/**
 * Scrolls a point of an element to a place in each box around it. The element as a whole may be far larger than the window.
 * @param {Element} element
 * @param {() => Point} point
 * @param {number} share how far down and across those boxes
 */
function scrollToPoint(element, point, share) {
  const scroll = (/** @type {Element | Window} */ scroller, /** @type {DOMRect} */ box) => {
    const { x, y } = point();
    scroller.scrollBy({
      left: x - box.left - box.width * share,
      top: y - box.top - box.height * share,
      behavior: "instant",
    });
  };
  for (let outer = drawnParent(element); outer; outer = drawnParent(outer)) {
    if (outer !== document.scrollingElement) scroll(outer, outer.getBoundingClientRect());
  }
  scroll(window, viewBox());
}

/**
 * Scrolls a point through the whole height of the window, and stops where nothing covers it: fixed bars may leave
 * only a narrow band free.
 * @param {Element} element
 * @param {() => Point} point
 */
function scrollToFreeBand(element, point) {
  const step = 8 / viewBox().height;
  for (let share = step; share < 1; share += step) {
    scrollToPoint(element, point, share);
    if (!obstacle(element, point())) return;
  }
  scrollToPoint(element, point, 0.5);
}

/**
 * Waits out two frames, scrolls if that is needed, and gives the point at which the pointer reaches the element.
 * @param {Element} element
 * @param {number} turn how many times it has been aimed at before
 * @param {{exact?: () => Point, giveUp?: () => boolean}} how `exact` gives the point, where not any will do
 * @returns {Promise<Answer>}
 */
async function aimAt(element, turn, { exact, giveUp }) {
  const point = exact ?? (() => pointOn(element));
  const middle = () => {
    const { x, y, width, height } = boxesOf(element)[0] ?? new DOMRect();
    return { x: x + width / 2, y: y + height / 2 };
  };
  if (!(await holdsStill(element, giveUp))) return { kind: "unstable" };
  if (obstacle(element, point())) {
    const before = JSON.stringify(point());
    if (!exact) scrollToElement(element, turn);
    if (turn % 4 === 3) scrollToFreeBand(element, exact ?? middle);
    else if (exact || !point()) scrollToPoint(element, exact ?? middle, [0.5, 0.9, 0.1][turn % 4]);
    if (JSON.stringify(point()) !== before && !(await holdsStill(element, giveUp))) return { kind: "unstable" };
  }
  const target = point();
  const view = viewBox();
  return {
    ...obstacle(element, target),
    point: target ? { x: target.x - view.left, y: target.y - view.top } : undefined,
  };
}

/**
 * Turns a point in an iframe's viewport into one in this document's.
 * @param {HTMLElement} iframe
 * @param {Point} point
 * @returns {Point}
 */
function outOfFrame(iframe, { x, y }) {
  const box = iframe.getBoundingClientRect();
  const style = getComputedStyle(iframe);
  // offsetWidth is rounded, so a difference of less than a pixel is no transform.
  const scale = (/** @type {number} */ drawn, /** @type {number} */ laidOut) =>
    Math.abs(drawn - laidOut) < 1 ? 1 : drawn / laidOut;
  return {
    x: box.left + (iframe.clientLeft + parseFloat(style.paddingLeft) + x) * scale(box.width, iframe.offsetWidth),
    y: box.top + (iframe.clientTop + parseFloat(style.paddingTop) + y) * scale(box.height, iframe.offsetHeight),
  };
}
