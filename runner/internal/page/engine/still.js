// Holding a document still for a screenshot, and saying where things are in it. None of this changes an element, so
// the page's observers and its Content Security Policy notice nothing, but for lazy images in a picture of it all.

/** @typedef {{left: number, top: number, right: number, bottom: number}} Edges */

/** @type {(() => void)[]} */
let undoStillness = [];

/**
 * Runs an animation that ends to its end, and takes an endless one off its element.
 * @param {Animation} animation
 */
function stopAnimation(animation) {
  const { effect } = animation;
  if (!(effect instanceof KeyframeEffect) || !(animation.timeline instanceof DocumentTimeline)) return;
  if (effect.getComputedTiming().endTime === Infinity) {
    const { target } = effect;
    effect.target = null;
    undoStillness.push(() => (effect.target = target));
  } else if (animation.playState === "running" && animation.playbackRate) {
    animation.finish();
  }
}

/** @param {SVGSVGElement} svg */
function stopSvgAnimations(svg) {
  if (svg.animationsPaused() || !svg.querySelector("[repeatCount=indefinite], [repeatDur=indefinite]")) return;
  const time = svg.getCurrentTime();
  svg.pauseAnimations();
  svg.setCurrentTime(0);
  undoStillness.push(() => {
    svg.setCurrentTime(time);
    svg.unpauseAnimations();
  });
}

/**
 * Whether a picture would lack this image. A tracking pixel does not count, nor an image that is not asked for yet.
 * @param {HTMLImageElement} image
 */
function isAwaitedImage(image) {
  if (image.complete || !isRendered(image) || /^[01](px)?$/.test(image.getAttribute("width") ?? "")) return false;
  const box = image.getBoundingClientRect();
  return image.loading !== "lazy" || (box.bottom >= 0 && box.top < innerHeight && box.right >= 0 && box.left < innerWidth);
}

methods.releaseStill = () => {
  for (const undo of undoStillness) undo();
  undoStillness = [];
};

/** Stops animations and hides the caret until `releaseStill`. Says what is still loading, and holds each visible iframe. */
methods.holdStill = (/** @type {{fullPage: boolean}} */ { fullPage }) => {
  forgetLook();
  for (const root of rootsBelow(document)) /** @type {Document} */ (root).getAnimations().forEach(stopAnimation);
  for (const svg of selectDeep(document, "svg")) if (svg instanceof SVGSVGElement) stopSvgAnimations(svg);
  const caret = focusedElement()?.animate({ caretColor: "transparent" }, { fill: "forwards" });
  undoStillness.push(() => caret?.cancel());
  const images = selectDeep(document, "img").filter((image) => image instanceof HTMLImageElement);
  if (fullPage) for (const image of images) if (image.loading === "lazy") image.loading = "eager";
  const frames = selectDeep(document, "iframe, frame").filter(isVisible).map(hold);
  document.documentElement?.getBoundingClientRect(); // a font is asked for only when text is laid out in it
  const loading = document.fonts.status === "loading" ? "a font" : images.some(isAwaitedImage) ? "an image" : "";
  return { loading, frames };
};

/** Waits for the element of a screenshot, and brings it into view. */
methods.showTarget = (/** @type {Question} */ question) =>
  waitFor(question, ({ find }) => {
    const elements = find();
    const problem = notJustOne(elements) ?? (isVisible(elements[0]) ? null : { kind: "hidden" });
    if (problem) return problem;
    const box = elements[0].getBoundingClientRect();
    const isInView = box.top >= 0 && box.bottom <= innerHeight;
    // The middle is where a fixed bar is least likely to cover it.
    elements[0].scrollIntoView({ block: isInView ? "nearest" : "center", inline: "nearest", behavior: "instant" });
    return {};
  });

/**
 * @param {Edges} box
 * @returns {Edges}
 */
function edgesOf({ left, top, right, bottom }) {
  return { left, top, right, bottom };
}

/** Where the visible elements of a locator are in this document's viewport. */
methods.edges = (/** @type {Question} */ question) =>
  waitFor(question, ({ find }) => {
    const shown = find().filter(isVisible);
    const answer = { kind: "", edges: shown.map((element) => edgesOf(element.getBoundingClientRect())) };
    return answer;
  });

/** Carries boxes out of a held iframe, cut to what it shows. */
methods.edgesOutOfFrame = (/** @type {{id: number, edges: Edges[]}} */ { id, edges }) => {
  const iframe = methods.element(id);
  if (!iframe) return [];
  const frame = iframe.getBoundingClientRect();
  return edges.map((box) => {
    const from = outOfFrame(iframe, { x: box.left, y: box.top });
    const to = outOfFrame(iframe, { x: box.right, y: box.bottom });
    const [left, top] = [Math.max(from.x, frame.left), Math.max(from.y, frame.top)];
    return { left, top, right: Math.min(to.x, frame.right), bottom: Math.min(to.y, frame.bottom) };
  });
};

/** The part of the viewport's plane that each kind of screenshot shows. */
methods.pictureAreas = () => {
  const view = /** @type {VisualViewport} */ (window.visualViewport);
  const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
  const [left, top] = [view.offsetLeft, view.offsetTop];
  return {
    view: { left, top, right: left + view.width, bottom: top + view.height },
    page: { left: -scrollX, top: -scrollY, right: scrollWidth - scrollX, bottom: scrollHeight - scrollY },
    density: devicePixelRatio,
    zoom: view.scale,
  };
};
