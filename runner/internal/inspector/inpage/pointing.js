// The person's pointer. A press is reported as a click at once, since it may end the document, and corrected later.

/**
 * @typedef {object} Press
 * @property {PointerEvent} event
 * @property {Element} element the one that was meant
 * @property {Element} named the one that its locators find
 * @property {boolean} onScrollbar
 * @property {boolean} second it follows another in the same place, as in a double click
 * @property {Map<Element, DOMRect>} boxes of the element, of those around it and of their like, before any drag
 * @property {WeakSet<Node>} added since the press began
 * @property {Point} [draggedTo] where the browser's own drag is now
 */

/** @type {Press | undefined} */
let currentPress;

/** @type {Press | undefined} */
let previousPress;

/** How many pixels the pointer may move during a click. */
const CLICK_SLACK = 8;

/** @param {MouseEvent} event */
const pointOf = (event) => ({ x: event.clientX, y: event.clientY });

/**
 * @param {Point} a
 * @param {Point} b
 */
const distanceBetween = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/** @param {MouseEvent | KeyboardEvent} event */
function heldModifiers({ altKey, ctrlKey, metaKey, shiftKey }) {
  const [command, other] = navigator.platform.startsWith("Mac") ? [metaKey, ctrlKey && "Control"] : [ctrlKey, metaKey && "Meta"];
  return [command && "ControlOrMeta", other, altKey && "Alt", shiftKey && "Shift"].filter((name) => name !== false);
}

/** @param {PointerEvent} event */
function isOnScrollbar(event) {
  const [box] = event.composedPath();
  if (!(box instanceof Element)) return false;
  const { x, y } = box === document.documentElement ? pointOf(event) : offsetIn(box, pointOf(event));
  return (box.scrollHeight > box.clientHeight && x >= box.clientWidth && box.clientWidth > 0) || (box.scrollWidth > box.clientWidth && y >= box.clientHeight && box.clientHeight > 0);
}

/**
 * The control that a label stands for, unless the label is all that can be clicked, as with a styled checkbox.
 * @param {Element} element
 */
function controlIfReachable(element) {
  const control = (element instanceof HTMLLabelElement && element.control) || element;
  const isReachable = isVisible(control) && control.getBoundingClientRect().width > 4 && !obstacle(control, middleInView(control));
  return isReachable ? control : element;
}

/**
 * Reports a click, or the check or uncheck that it amounts to.
 * @param {Element} element
 * @param {Partial<Message>} details
 * @param {boolean} [hasToggled] the element's state is already the new one
 */
function sayClick(element, details, hasToggled) {
  const control = controlOf(element);
  const toggles = control.matches("input[type=checkbox i], input[type=radio i], [aria-checked]:is([role=checkbox], [role=radio], [role=switch])");
  const wanted = ariaRole(control) === "radio" || isChecked(control) === !!hasToggled;
  const isCertain = element.matches(`${INTERACTIVE_SELECTOR}, [onclick], canvas`) || styleOf(element).cursor === "pointer";
  const needsEffect = !isCertain || !!textFieldOf(element) || details.button === "right";
  const click = { ...details, kind: "click", needsEffect };
  if (!toggles || details.button || details.modifiers?.length) return sayAction(click);
  sayAction({ ...click, kind: wanted ? "check" : "uncheck", position: undefined });
  return () => {
    if (control.isConnected && isChecked(control) !== wanted && gesture?.action?.kind !== "drag") sayAction(click);
  };
}

/** Takes a check back if the page has refused it. @type {(() => void) | void} */
let confirmToggle;

/** @param {PointerEvent} event */
function pointerWentDown(event) {
  beginGesture(event);
  const element = controlIfReachable(meantElement(event));
  const control = controlOf(element);
  const last = previousPress?.event;
  const second = !!last && !previousPress?.second && event.timeStamp - last.timeStamp < 500 && distanceBetween(pointOf(event), pointOf(last)) < 4;
  const press = { event, element, named: element, onScrollbar: isOnScrollbar(event), second, boxes: boxesAround(element), added: new WeakSet() };
  currentPress = previousPress = press;
  confirmToggle = undefined;
  selectDeep(document, "input[type=password i]").forEach(isSecret); // before a click can show its text
  if (event.button > 2 || press.onScrollbar || control instanceof HTMLSelectElement || isDisabled(control)) return;
  const { named, about } = describeSubject(element);
  press.named = named;
  const position = element === meantElement(event) ? positionIfNeeded(named, pointOf(event)) : undefined;
  confirmToggle = sayClick(element, { ...about, position, second, button: ["", "middle", "right"][event.button], modifiers: heldModifiers(event) });
  if (!gesture?.action?.needsEffect) forgetAppearances();
}

/** @param {Element} element */
function boxesAround(element) {
  /** @type {Map<Element, DOMRect>} */
  const boxes = new Map();
  for (let part = /** @type {Element | null} */ (element), depth = 0; part && part !== document.body && depth < 5; part = parentOrHost(part), depth++) {
    const { localName, classList, parentNode } = part;
    const isAlike = (/** @type {Element} */ other) => other.localName === localName && other.classList[0] === classList[0];
    for (const alike of [part, ...childElements(parentNode ?? part).slice(0, 200).filter(isAlike)]) boxes.set(alike, alike.getBoundingClientRect());
  }
  return boxes;
}

/**
 * What a drag ends on. Under the pointer there is often the dragged thing itself, a copy of it, or the gap that a
 * sortable list has made for it; the step needs what was there before.
 * @param {Press} press
 * @param {Point} point
 * @returns {{to: Locator[], toPosition?: Point}}
 */
function destinationOf({ element, boxes, added, draggedTo }, point) {
  const hasMoved = (/** @type {Element} */ part) => distanceBetween(part.getBoundingClientRect(), boxes.get(part) ?? point) > CLICK_SLACK;
  const carried = [...boxes.keys()].findLast((part) => part.contains(element) && hasMoved(part));
  const [replaced] = [...boxes].find(([part, box]) => part !== carried && part.parentNode === carried?.parentNode && isInside(point, box) && hasMoved(part)) ?? [];
  if (replaced) return { to: nameable(replaced).locators };
  const isNew = (/** @type {Element | null} */ part) => {
    while (part && !added.has(part)) part = parentOrHost(part);
    return !!part;
  };
  const root = /** @type {Document | ShadowRoot} */ (element.isConnected ? element.getRootNode() : document);
  const under = root.elementsFromPoint(point.x, point.y).find((part) => !carried?.contains(part) && !isNew(part)) ?? document.body;
  const { element: named, locators } = nameable(under);
  const { width, height } = named.getBoundingClientRect();
  const anywhereWillDo = draggedTo ? !isSurface(named) : Math.max(width, height) < 40;
  return { to: locators, toPosition: anywhereWillDo ? undefined : offsetIn(named, point) };
}

/**
 * @param {Point} point where the button came up
 * @param {boolean} [wasDropped] the page has taken the browser's own drag
 */
function pointerCameUp(point, wasDropped) {
  const press = currentPress;
  currentPress = undefined;
  if (!press || !gesture?.action || gesture.byKey) return;
  const { element, event, boxes } = press;
  const stayed = distanceBetween(element.getBoundingClientRect(), boxes.get(element) ?? point) < 1;
  const slipped = stayed && element.matches(CONTROL_SELECTOR) && !isSurface(element) && element.contains(elementAt(point));
  if (event.button || distanceBetween(point, pointOf(event)) <= CLICK_SLACK || slipped || textFieldOf(element)) {
    if (confirmToggle) afterHandling(confirmToggle, 1000);
    return;
  }
  const needsEffect = !wasDropped && !isSurface(element);
  sayAction({ ...gesture.action, ...destinationOf(press, point), kind: "drag", needsEffect, modifiers: undefined });
}

/** The largest upload, in bytes, that is copied for the test. */
const LARGEST_UPLOAD = 32 << 20;

/** @param {File} file */
function readFile(file) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.addEventListener("loadend", () => resolve({ name: file.name, content: String(reader.result ?? "").replace(/^.*(;base64,|:$)/, "") }));
    reader.readAsDataURL(file);
  });
}

/** Turns the gesture that has opened a file chooser into an upload, or takes it back if no file is chosen. */
methods.chooserOpened = (/** @type {HTMLInputElement} */ input) => {
  const opener = gesture?.action;
  if (!opener) return;
  const listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  const upload = { gesture: opener.gesture, element: opener.element, locators: opener.locators, prelude: opener.prelude };
  const chosen = async (/** @type {Event} */ event) => {
    listening.abort();
    const files = [...(input.files ?? [])];
    if (event.type === "cancel") return say({ ...upload, kind: "" });
    if (files.reduce((sum, file) => sum + file.size, 0) > LARGEST_UPLOAD) {
      say({ ...upload, kind: "" });
      return say({ kind: "notice", text: "An upload of more than 32 MiB is not recorded." });
    }
    // The page hears of the files once they have been read, since it may leave at once.
    event.stopImmediatePropagation();
    say({ ...upload, kind: "upload", files: await Promise.all(files.map(readFile)) });
    input.dispatchEvent(new Event("change", { bubbles: true }));
  };
  const root = input.isConnected ? input.getRootNode() : input;
  for (const type of ["change", "cancel"]) {
    (root === document ? window : root).addEventListener(type, (event) => event.target === input && void chosen(event), options);
  }
};

function listenToPointer() {
  hear("pointerdown", pointerWentDown);
  hear("pointerup", (event) => pointerCameUp(pointOf(event)));
  hear("dragover", (event) => currentPress && (currentPress.draggedTo = pointOf(event)));
  hear("drop", (event) => {
    if (event.dataTransfer?.files.length && !currentPress) say({ kind: "notice", text: "Dropped files are not recorded: choose them with the page's button." });
    pointerCameUp(pointOf(event), true);
  });
  hear("dragend", (event) => pointerCameUp(currentPress?.draggedTo ?? pointOf(event)));
  hear("contextmenu", (event) => afterHandling(() => event.defaultPrevented && noteReaction()));
  hear("pointerout", (event) => !event.relatedTarget && window === window.top && say({ kind: "left" }));
  // Enter, the space bar and the arrows of a radio group click the element that has the focus.
  hear("click", (event) => {
    const [element] = event.composedPath();
    if (!gesture?.byKey || !(element instanceof Element) || element !== focusedElement()) return;
    gesture.settle = undefined;
    sayClick(element, describeSubject(element).about, element instanceof HTMLInputElement);
  });
}
