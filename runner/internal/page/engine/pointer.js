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
  return place() === first;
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
  const places = ["center", "end", "start"];
  const place = places[turn % places.length];
  let boxed = element;
  while (styleOf(boxed).display === "contents") {
    const parent = drawnParent(boxed);
    if (!parent) break;
    boxed = parent;
  }
  boxed.scrollIntoView({ block: place, inline: place, behavior: "instant" });
}

/**
 * Scrolls a point of an iframe into view. The iframe as a whole may be far larger than the window.
 * @param {Element} iframe
 * @param {() => Point} point
 * @param {number} turn
 */
function scrollToPoint(iframe, point, turn) {
  const share = [0.5, 0.9, 0.1][turn % 3];
  const scroll = (/** @type {Element | Window} */ scroller, /** @type {DOMRect} */ box) => {
    const { x, y } = point();
    scroller.scrollBy({
      left: x - box.left - box.width * share,
      top: y - box.top - box.height * share,
      behavior: "instant",
    });
  };
  for (let outer = drawnParent(iframe); outer; outer = drawnParent(outer)) {
    if (outer !== document.scrollingElement) scroll(outer, outer.getBoundingClientRect());
  }
  scroll(window, viewBox());
}

/**
 * Waits out two frames, scrolls if that is needed, and gives the point at which the pointer reaches the element.
 * @param {Element} element
 * @param {() => Point | null} point
 * @param {() => void} scroll
 * @param {() => boolean} [giveUp]
 * @returns {Promise<Answer>}
 */
async function aimAt(element, point, scroll, giveUp) {
  if (!(await holdsStill(element, giveUp))) return { kind: "unstable" };
  if (obstacle(element, point())) {
    const before = JSON.stringify(point());
    scroll();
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
