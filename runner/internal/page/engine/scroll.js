// The scroll step.

/** How much of a box's length it is scrolled at a time, so that no row is passed over. */
const SCROLL_SHARE = 0.8;

/** How long a list gets to draw the rows of a new place, and to load more at its end, in milliseconds. */
const REDRAW_PATIENCE = 100;
const END_PATIENCE = 1500;

/** @type {WeakMap<Element, number>} when each box was last seen to move */
const lastScrolled = new WeakMap();

/**
 * @param {Element} element
 * @param {boolean} sideways
 */
function scrolls(element, sideways) {
  const spare = sideways ? element.scrollWidth - element.clientWidth : element.scrollHeight - element.clientHeight;
  if (spare < 2) return false;
  const overflow = sideways ? styleOf(element).overflowX : styleOf(element).overflowY;
  return element === document.scrollingElement || overflow === "auto" || overflow === "scroll";
}

/**
 * The box that scrolls an element's content: itself, the largest one inside it, or the nearest one around it.
 * @param {Element} element
 * @param {boolean} sideways
 */
function scrollerOf(element, sideways) {
  const own = element === document.documentElement || element === document.body ? (document.scrollingElement ?? element) : element;
  if (scrolls(own, sideways)) return own;
  const area = (/** @type {Element} */ box) => box.clientWidth * box.clientHeight;
  const [inside] = selectDeep(element, "*").filter((box) => scrolls(box, sideways)).toSorted((a, b) => area(b) - area(a));
  let around = drawnParent(element);
  while (around && !scrolls(around, sideways)) around = drawnParent(around);
  return inside ?? around ?? undefined;
}

/**
 * Scrolls by a share of the box's length, and tells whether it moved.
 * @param {Element} box
 * @param {boolean} sideways
 * @param {number} share
 */
function scrollShare(box, sideways, share) {
  const before = [box.scrollLeft, box.scrollTop].join();
  box.scrollBy({ [sideways ? "left" : "top"]: share * (sideways ? box.clientWidth : box.clientHeight), behavior: "instant" });
  return [box.scrollLeft, box.scrollTop].join() !== before;
}

/** Lets the page hear of a scroll, and draw what it makes of that. @param {Element} box */
async function letRedraw(box) {
  /** @type {MutationObserver | undefined} */
  let observer;
  const changed = new Promise((resolve) => (observer = new MutationObserver(resolve)));
  observer?.observe(box, { subtree: true, childList: true, attributes: true, characterData: true });
  await nextFrame();
  await Promise.race([changed, timePassed(REDRAW_PATIENCE)]);
  observer?.disconnect();
  await nextFrame();
}

/**
 * One look for what is sought, and one move if it is not there. After a while at the end it begins again from the
 * other end, since what is sought may lie before where it began.
 * @param {Element} element
 * @param {(scope: Scope) => Element[]} seek
 * @param {string} edge
 * @returns {Promise<Answer>}
 */
async function scrollOn(element, seek, edge) {
  const sideways = edge ? edge === "left" || edge === "right" : !scrollerOf(element, false);
  const box = scrollerOf(element, sideways);
  const isPage = element === document.documentElement;
  const found = seek(isPage ? document : element).find(isVisible);
  if (found) {
    scrollToElement(found, 0);
    await letRedraw(found);
    return {};
  }
  const forward = edge === "top" || edge === "left" ? -1 : 1;
  if (box) {
    const atEndSince = lastScrolled.get(box) ?? -Infinity;
    const moved =
      scrollShare(box, sideways, forward * SCROLL_SHARE) ||
      (performance.now() - atEndSince > END_PATIENCE && scrollShare(box, sideways, forward * -1e6));
    if (moved) {
      lastScrolled.set(box, performance.now());
      await letRedraw(box);
    }
  }
  return { kind: "missing", sought: true };
}

/** Brings an element into view, or scrolls its content to the edge that `text` names, or until `until` shows. */
methods.scroll = (/** @type {Question} */ question) =>
  waitFor(question, async ({ find }) => {
    const { until, text: edge = "" } = question;
    const seek = until && compileLocator(until);
    const elements = find();
    const [element] = elements;
    const isPage = element === document.documentElement;
    const problem = notJustOne(elements) ?? (isPage || styleOf(element).display !== "none" && isRendered(element) ? null : { kind: "hidden" });
    if (problem) return problem;
    if (seek) return scrollOn(element, seek, edge);
    const sideways = edge === "left" || edge === "right";
    const box = edge ? scrollerOf(element, sideways) : undefined;
    if (box) scrollShare(box, sideways, edge === "top" || edge === "left" ? -1e6 : 1e6);
    else if (!edge) scrollToElement(element, 0);
    await letRedraw(box ?? element);
    return {};
  }, true);
