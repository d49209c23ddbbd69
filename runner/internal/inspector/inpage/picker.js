// Pointing at an element to see its locator or to add a check, and showing what a locator matches.
// Outlines are animations, so the DOM stays as it is and the page's own scripts see nothing.

/** What the next click picks an element for: "locator" or a kind of check. Empty while clicks go to the page. */
let picking = "";

/** The element under the pointer, and its locators once they have been asked for. @type {{element: Element, locators?: Locator[]} | undefined} */
let pointedAt;

/** What the Go side has yet to hear. @type {Message | undefined} */
let picked;

/** @type {Animation[]} */
let outlines = [];

let listensForPicks = false;

/** @param {Element[]} elements */
function outlineAll(elements) {
  for (const outline of outlines) outline.cancel();
  const style = { outline: "2px solid #1a73e8", outlineOffset: "-2px", boxShadow: "inset 0 0 0 9999px rgb(26 115 232 / 0.18)" };
  outlines = elements.slice(0, 200).map((element) => element.animate([style, style], { duration: 0, fill: "forwards" }));
}

/** While a snapshot is being picked, these keep the pointer from revealing what no replay would show. @type {Animation[]} */
let pointerShields = [];

/** @param {string} what */
function setPicking(what) {
  if (what === picking) return;
  picking = what;
  outlineAll([]);
  shieldFromPointer(what === "snapshot");
}

/** @param {boolean} shielded */
function shieldFromPointer(shielded) {
  for (const shield of pointerShields) shield.cancel();
  const set = (/** @type {Element} */ element, /** @type {string} */ pointerEvents) =>
    element.animate([{ pointerEvents }, { pointerEvents }], { duration: 0, fill: "forwards" });
  const frames = shielded ? selectDeep(document, "iframe, frame") : [];
  pointerShields = shielded ? [set(document.body ?? document.documentElement, "none"), ...frames.map((frame) => set(frame, "auto"))] : [];
}

const REGION_SELECTOR = `main, nav, aside, header, footer, section, article, form, fieldset, table, ul, ol, dl, figure, dialog, canvas, img,
  [role=main], [role=region], [role=dialog], [role=list], [role=table], [role=grid], [role=tree], [role=menu], [role=tabpanel], [role=toolbar]`;

/**
 * The text that a person sees under the pointer. It may lie below a transparent box, or let the pointer through.
 * @param {PointerEvent} event
 */
function elementSeenAt(event) {
  const meant = meantElement(event);
  if (hasOwnText(meant) || meant.matches(`${INTERACTIVE_SELECTOR}, img, canvas`)) return meant;
  const layers = /** @type {Document | ShadowRoot} */ (meant.getRootNode()).elementsFromPoint(event.clientX, event.clientY);
  const opaque = layers.findIndex((layer) => styleOf(layer).backgroundColor !== "rgba(0, 0, 0, 0)");
  const isUnderPointer = (/** @type {Element} */ part) => isInside(pointOf(event), part.getBoundingClientRect()) && isVisible(part);
  const nearby = selectDeep(parentOrHost(meant) ?? meant, "*").slice(0, 200).filter((part) => styleOf(part).pointerEvents === "none");
  return [...nearby.filter(isUnderPointer), ...layers.slice(0, opaque + 1 || undefined)].find(hasOwnText) ?? meant;
}

/**
 * The element that a pick would be about.
 * @param {PointerEvent} event
 */
function pickedElement(event) {
  if (picking === "snapshot") {
    shieldFromPointer(false);
    const under = elementAt(pointOf(event));
    shieldFromPointer(true);
    return closestDeep(under, REGION_SELECTOR) ?? document.body;
  }
  const element = elementSeenAt(event);
  if (picking === "value") return controlOf(element);
  if (picking === "screenshot") return closestDeep(element, REGION_SELECTOR) ?? document.body;
  return picking === "text" ? element : nameable(element).element;
}

/**
 * @param {Element} element
 * @returns {Message}
 */
function checkOf(element) {
  const text = squeeze(fullText(element));
  // An element that is found by its text could only go missing, and never show another.
  const repeatsText = (/** @type {Locator} */ { kind, name, hasText }) => (picking === "text" && (kind === "text" || name || hasText) ? 3.5 : 0);
  const about = { locators: rankedLocators(element, repeatsText), prelude: preludeOf(element) };
  const aboutRegion = element === document.body ? {} : about;
  switch (picking) {
    case "visible":
      return { ...about, kind: "toBeVisible" };
    case "snapshot":
      return { ...aboutRegion, kind: "toMatchAriaSnapshot", text: ariaCheckOf(element) };
    case "screenshot":
      return { ...aboutRegion, kind: "toHaveScreenshot" };
    case "text":
    case "value":
      if (isFormField(element) && !isInputButton(element)) return { ...about, ...valueCheckOf(element) };
      if (element.hasAttribute("aria-checked") && picking === "value") return { ...about, kind: "toBeChecked", not: !isChecked(element) };
      return holdsSecret(element) ? { ...about, kind: "toBeVisible" } : { ...about, kind: "toHaveText", text };
    default:
      return { ...about, kind: "locator" };
  }
}

/** @param {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} field */
function valueCheckOf(field) {
  const checked = isChecked(field);
  return checked === null ? { kind: "toHaveValue", text: field.value, secret: secretLabel(field) } : { kind: "toBeChecked", not: !checked };
}

function listenForPicks() {
  if (listensForPicks) return;
  listensForPicks = true;
  const listen = (/** @type {string} */ type, /** @type {(event: any) => void} */ listener) =>
    listenOnWindow(type, (event) => event.isTrusted && listener(event));
  listen("pointermove", (event) => {
    forgetLook();
    const element = picking ? pickedElement(event) : meantElement(event);
    if (pointedAt?.element !== element) pointedAt = { element };
    if (picking) outlineAll([element]);
  });
  listen("pointerout", (event) => {
    if (event.relatedTarget && !event.relatedTarget.matches("iframe, frame")) return;
    pointedAt = undefined;
    if (picking) outlineAll([]);
  });
  // The page hears nothing of the click that picks, even if picking has ended before the button comes up.
  let isPickingClick = false;
  listen("pointerdown", (event) => {
    forgetLook();
    isPickingClick = !!picking;
    if (picking) picked = checkOf(pickedElement(event));
    if (picking) setPicking("");
  });
  listen("keydown", (event) => {
    isPickingClick = false;
    if (!picking || event.key !== "Escape") return;
    picked = { kind: "" };
    setPicking("");
    event.stopImmediatePropagation();
    event.preventDefault();
  });
  for (const type of [...PRESS_EVENTS, ...RELEASE_EVENTS]) {
    listen(type, (event) => {
      if (!isPickingClick) return;
      event.stopImmediatePropagation();
      if (type !== "pointerdown") event.preventDefault(); // see guard
    });
  }
}

/** Takes the toolbar's state, and gives this document's news and its iframes. It mirrors `news` in picker.go. */
methods.news = (/** @type {{picking: string, testId: string, unmark: boolean}} */ state) => {
  documentId ||= freshId();
  if (state.testId) methods.useTestId(state.testId);
  listenForPicks();
  for (const add of windowListeners) add(); // document.open() removes them, and editors use it on their frames
  if (state.unmark) outlineAll([]);
  if (!picked) setPicking(state.picking);
  const isNew = pointedAt?.element.isConnected && !pointedAt.locators;
  if (pointedAt && isNew) pointedAt.locators = picking ? rankedLocators(pointedAt.element) : nameable(pointedAt.element).locators;
  const news = { document: documentId, pointedAt: isNew ? pointedAt?.locators : undefined, picked, isInUse: !!(pointedAt || picked || gesture) };
  picked = undefined;
  return { ...news, frames: selectDeep(document, "iframe, frame").filter(isVisible).slice(0, 20).map(heldFrame) };
};

/** @type {WeakMap<Element, number>} */
const heldFrames = new WeakMap();

/** @param {Element} iframe */
function heldFrame(iframe) {
  if (!heldFrames.has(iframe)) heldFrames.set(iframe, hold(iframe));
  return heldFrames.get(iframe);
}

methods.frameLocators = (/** @type {number} */ id) => {
  const iframe = methods.element(id);
  return iframe?.isConnected ? rankedLocators(iframe) : [];
};

/** Outlines what a locator matches now, and describes the first few. */
methods.showMatches = (/** @type {Locator} */ locator) => {
  try {
    const matches = locate(locator);
    outlineAll(matches);
    matches[0]?.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    return { count: matches.length, first: matches.slice(0, 5).map((match) => preview(match) + (isVisible(match) ? "" : " (hidden)")) };
  } catch (error) {
    if (error instanceof InvalidInput) return { invalid: error.message };
    throw error;
  }
};
