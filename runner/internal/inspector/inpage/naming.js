// Which element a person means, and the locators that a test could use for it.

const INTERACTIVE_SELECTOR = `${CONTROL_SELECTOR}, label[for], label:has(input, select, textarea), [role=treeitem]`;

/** A locator that counts or that spells out a path is used only if the element has nothing of its own. */
const LAST_RESORT = 9;

/**
 * How easily a locator breaks, or matches something else on another screen.
 * @param {Locator} locator
 */
function fragility({ kind, value, name, within, hasText, nth, isPath }) {
  if (nth !== undefined || isPath) return LAST_RESORT;
  if (kind === "css" && /^#|\[name=/.test(value.text)) return 1;
  if (kind !== "css" && (kind !== "role" || name)) return 0;
  if (within?.hasText) return kind === "role" && within.kind === "role" ? 0 : 1.5;
  if (hasText) return 2;
  return (within ? 3 : 4) + (kind === "role" && !within ? 1 : 0);
}

/**
 * Healing's locators for an element, and more for one that has only its tag, its content or its place to go by.
 * @param {Element} element
 * @param {(locator: Locator) => number} [drawback] adds to a locator's fragility
 * @returns {Locator[]}
 */
function rankedLocators(element, drawback = () => 0) {
  if (element === document.body || element === document.documentElement) return [byCss(element.localName)];
  const named = locatorsFor(element);
  const suggested = namedLocators(element, named, 8);
  const [path = pathTo(element)] = counted(pathTo(element), element);
  const byTag = element.matches("div, span") ? [] : [byCss(CSS.escape(element.localName))];
  const own = [...named, ...byTag];
  const plain = own.filter((locator) => fragility(locator) > 1);
  const byContent = withContent(element, plain).filter((locator) => isOnlyMatch(locator, element));
  const numbered = own.slice(0, 3).map((locator) => ({ ...locator, nth: locate(locator).indexOf(element) }));
  const joinsTexts = (/** @type {Locator} */ locator) => locator.kind === "text" && !hasOwnText(element);
  const cost = (/** @type {Locator} */ locator) => fragility(locator) + (joinsTexts(locator) ? 2.5 : 0) + drawback(locator);
  return [...[...suggested, ...byTag.filter((locator) => isOnlyMatch(locator, element)), ...byContent, ...numbered.filter(({ nth }) => nth >= 0)].sort((a, b) => cost(a) - cost(b)), path];
}

/**
 * The control that an event reached, or else the innermost element.
 * @param {Event} event
 */
function meantElement(event) {
  const path = event.composedPath().filter((node) => node instanceof Element);
  const control = path.find((element) => element.matches(INTERACTIVE_SELECTOR));
  return control ?? path.find((element) => element.localName !== "slot") ?? document.documentElement;
}

/**
 * An element with its locators. A part that has no name of its own, such as an icon, gives way to a box around it that has.
 * @param {Element} element
 * @param {(locator: Locator) => number} [drawback]
 */
function nameable(element, drawback) {
  const itself = { element, locators: rankedLocators(element, drawback) };
  if (element.matches(INTERACTIVE_SELECTOR)) return itself;
  let named = itself;
  for (let depth = 0; fragility(named.locators[0]) === LAST_RESORT; depth++) {
    const parent = parentOrHost(named.element);
    if (!parent || parent === document.body || depth === 3) return itself;
    named = { element: parent, locators: rankedLocators(parent, drawback) };
  }
  return named;
}

/**
 * Whether it matters where on the element the pointer is.
 * @param {Element} element
 */
function isSurface(element) {
  const drawing = element.closest("svg") && element.getBoundingClientRect().height > 100;
  return !!drawing || element.matches("canvas, [role=slider]");
}

/** @param {Element} element */
function hasOwnText(element) {
  return textRuns(element).some((run) => run.trim());
}

/**
 * @param {Point} point
 * @param {DOMRect} box
 */
function isInside({ x, y }, box) {
  return x >= box.left && x < box.right && y >= box.top && y < box.bottom;
}

/**
 * Where a point lies in an element's padding box.
 * @param {Element} element
 * @param {Point} point
 * @returns {Point}
 */
function offsetIn(element, { x, y }) {
  const box = element.getBoundingClientRect();
  return { x: Math.round(x - box.left - element.clientLeft), y: Math.round(y - box.top - element.clientTop) };
}

/**
 * The position that a step needs, if a pointer on the element's middle would do something else than at this point.
 * @param {Element} element
 * @param {Point} point
 */
function positionIfNeeded(element, point) {
  const middle = middleInView(element);
  const [there, here] = [middle && elementAt(middle), elementAt(point)];
  const isLarge = element.getBoundingClientRect().height > 100 && !element.matches(INTERACTIVE_SELECTOR);
  const otherControl = closestDeep(there, INTERACTIVE_SELECTOR) !== closestDeep(here, INTERACTIVE_SELECTOR);
  const differs = !!obstacle(element, middle) || otherControl || (isLarge && there !== here);
  return isSurface(element) || differs ? offsetIn(element, point) : undefined;
}

/**
 * The field into which text goes when an element has the focus; null if there is none that `fill` could set. A code
 * editor's tiny or transparent field only passes keys on.
 * @param {Element | null} element
 * @returns {HTMLElement | null}
 */
function textFieldOf(element) {
  if (!(element instanceof HTMLElement)) return null;
  if (element.isContentEditable) return element.parentElement?.isContentEditable ? textFieldOf(element.parentElement) : element;
  if (element instanceof HTMLTextAreaElement) return element.readOnly || passesKeysOn(element) ? null : element;
  const takesText = element instanceof HTMLInputElement && (takesTypedText(element.type) || element.type in VALUE_EXAMPLES);
  return takesText && !element.readOnly ? element : null;
}

/** @param {Element} element */
function passesKeysOn(element) {
  if (!(element instanceof HTMLTextAreaElement)) return element.getAttribute("role") === "textbox" && !isFormField(element) && !isEditingHost(element);
  return element.offsetWidth < 10 || element.offsetHeight < 5 || styleOf(element).opacity === "0";
}

/** @param {HTMLElement} field */
function textIn(field) {
  return isFormField(field) ? field.value : field.innerText.replace(/\n$/, "").replaceAll("\u00a0", " ");
}

/**
 * The words that name a field whose text must not be written; undefined for any other element.
 * @param {Element} field
 */
function secretLabel(field) {
  const names = [labelTexts(field)[0], ...["placeholder", "name", "id"].map((attribute) => field.getAttribute(attribute))].filter(Boolean);
  const saysSo = field.matches("input, textarea") && names.some((name) => /passw(or)?d|passphrase|secret|api.?key|token\b/i.test(name ?? ""));
  return isSecret(field) || saysSo ? (names[0] ?? "password") : undefined;
}
