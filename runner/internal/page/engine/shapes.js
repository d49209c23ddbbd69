// What a person points at, where that is not the middle of the element's box: the label of a restyled checkbox, a
// label's text beside its link, the stroke of a drawing, a part of an image map.

/** What takes a click for itself inside a label, so that the label's field does not get it. */
const INTERACTIVE = "a[href], button, details, embed, iframe, input, select, textarea, [role=button], [role=link]";

/** Shares of a length, from the middle outwards. */
const SHARES = [0.5, 0.35, 0.65, 0.2, 0.8, 0.08, 0.92, 0.02, 0.98];

/**
 * The visible elements through which the element can be used, the best first.
 * @param {Element} element
 * @returns {Element[]}
 */
function surfacesOf(element) {
  if (element instanceof HTMLAreaElement) return imageOf(element) ? [element] : [];
  const isToggle = element instanceof HTMLInputElement && (element.type === "checkbox" || element.type === "radio");
  return [element, ...(isToggle ? (element.labels ?? []) : [])].filter(isVisible);
}

/** @param {HTMLAreaElement} area */
function imageOf(area) {
  const map = area.closest("map");
  const names = [`#${map?.name}`, `#${map?.id}`];
  return selectDeep(document, "img[usemap]").find((image) => names.includes(image.getAttribute("usemap") ?? "") && isVisible(image));
}

/**
 * An area's corners in the viewport. A circle gets many.
 * @param {HTMLAreaElement} area
 * @returns {Point[]}
 */
function cornersOf(area) {
  const image = imageOf(area)?.getBoundingClientRect();
  if (!image) return [];
  const numbers = /^def/i.test(area.shape) ? [0, 0, image.width, image.height] : area.coords.split(/[\s,;]+/).filter(Boolean).map(parseFloat);
  const [a, b, c, d] = numbers;
  let pairs = [[a, b], [c, b], [c, d], [a, d]];
  if (/^circ/i.test(area.shape)) pairs = Array.from({ length: 16 }, (_, i) => [a + c * Math.cos(i * 0.4), b + c * Math.sin(i * 0.4)]);
  if (/^poly/i.test(area.shape)) pairs = Array.from({ length: numbers.length >> 1 }, (_, i) => numbers.slice(2 * i, 2 * i + 2));
  return pairs.map(([x, y]) => ({ x: image.left + x, y: image.top + y }));
}

/**
 * @param {HTMLAreaElement} area
 * @returns {DOMRect[]}
 */
function boxesOfArea(area) {
  const corners = cornersOf(area);
  const [xs, ys] = [corners.map(({ x }) => x), corners.map(({ y }) => y)];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return corners.length ? [new DOMRect(left, top, Math.max(...xs) - left, Math.max(...ys) - top)] : [];
}

/**
 * Firefox says that a point of an image map is on the image, whichever area it is in.
 * @param {Element} element
 * @param {Element} hit
 * @param {Point} point
 */
function isInArea(element, hit, { x, y }) {
  if (!(element instanceof HTMLAreaElement) || hit !== imageOf(element)) return false;
  const outline = new Path2D();
  for (const corner of cornersOf(element)) outline.lineTo(corner.x, corner.y);
  return !!new OffscreenCanvas(1, 1).getContext("2d")?.isPointInPath(outline, x, y, "evenodd");
}

/**
 * The drawn lines of an SVG element or a group. A straight one has a box with no area.
 * @param {Element} element
 * @returns {SVGGeometryElement[]}
 */
function strokesOf(element) {
  if (!(element instanceof SVGGraphicsElement)) return [];
  const shapes = [element, ...element.querySelectorAll("*")].filter((shape) => shape instanceof SVGGeometryElement);
  const isDrawn = (/** @type {SVGGeometryElement} */ shape) =>
    styleOf(shape).stroke !== "none" && parseFloat(styleOf(shape).strokeWidth) > 0 && isRendered(shape) && shape.getTotalLength() > 0;
  return shapes.slice(0, 20).filter(isDrawn);
}

/**
 * Points to try where the middle of an element does not reach it. An ordinary element has none, so that one which
 * is partly covered still counts as covered.
 * @param {Element} element
 * @returns {Generator<Point>}
 */
function* otherPointsOf(element) {
  for (const stroke of strokesOf(element)) {
    for (const share of SHARES) {
      const { x, y } = stroke.getPointAtLength(stroke.getTotalLength() * share);
      const point = new DOMPoint(x, y).matrixTransform(stroke.getScreenCTM() ?? undefined);
      yield { x: Math.round(point.x), y: Math.round(point.y) };
    }
  }
  const isIrregular = element instanceof SVGGeometryElement || element instanceof HTMLAreaElement;
  if (!isIrregular && !element.closest("label")?.querySelector(INTERACTIVE)) return;
  for (const { x, y, width, height } of boxesOf(element)) {
    for (const down of SHARES) {
      for (const across of SHARES) yield { x: Math.round(x + width * across), y: Math.round(y + height * down) };
    }
  }
}

/**
 * Whether a click at this point would go to a link or the like inside the element, and not to its label's field.
 * @param {Element} element
 * @param {Point} point
 */
function missesLabelledField(element, point) {
  const field = element.closest("label")?.control;
  const taker = field && elementAt(point)?.closest(INTERACTIVE);
  return !!taker && taker !== field && taker !== element && element.contains(taker);
}

/**
 * The point in view at which to aim at an element; null if there is none.
 * @param {Element} element
 * @returns {Point | null}
 */
function pointOn(element) {
  const reaches = (/** @type {Point} */ point) => !obstacle(element, point) && !missesLabelledField(element, point);
  const middle = middleInView(element);
  let isFirst = true;
  for (const point of otherPointsOf(element)) {
    if (isFirst && middle && reaches(middle)) break;
    isFirst = false;
    if (reaches(point)) return point;
  }
  return middle;
}

/**
 * @param {Element} element
 * @param {Point} position from the top left of its padding box
 * @returns {Point}
 */
function pointAtPosition(element, position) {
  const { x, y } = element.getBoundingClientRect();
  return { x: Math.round(x + element.clientLeft + position.x), y: Math.round(y + element.clientTop + position.y) };
}
