// Gestures, and whether the page reacts to them. A click on plain text or a key is a step only if it does.

/**
 * One press of a button or a key, with all the events that belong to it.
 * @typedef {object} Gesture
 * @property {number} id
 * @property {boolean} byKey
 * @property {Event} event the latest of its events
 * @property {number} heardAt when that arrived, which on a busy page is well after its time stamp
 * @property {(Element | null)[]} fields those that it may take the focus from or give it to
 * @property {boolean} [reacted]
 * @property {boolean} [reactedToFocus]
 * @property {boolean} [typed] it has put text into a field
 * @property {Message} [action] what has been said of it
 * @property {() => void} [settle] what remains to be done once the page has handled it
 */

/** @type {Gesture | undefined} */
let gesture;

/** For how many milliseconds after a gesture's last event a change may still be the page's answer. */
const REACTION_TIME = 200;

/** Tells this document from the others. */
let documentId = 0;

/** @param {Message} message */
function say(message) {
  retrialSay(JSON.stringify({ ...message, document: documentId, inFrame: window !== window.top }));
}

/**
 * Says what the current gesture is, in place of anything that has been said of it.
 * @param {Message} action
 */
function sayAction(action) {
  if (!gesture) return;
  gesture.action = { ...action, gesture: gesture.id, needsEffect: action.needsEffect && !gesture.reacted };
  say(gesture.action);
}

/** @param {Event} event */
function beginGesture(event) {
  settleGesture();
  observePath(event);
  return (gesture = /** @type {Gesture} */ ({ id: freshId(), byKey: event instanceof KeyboardEvent, event, heardAt: performance.now(), fields: [focusedElement()] }));
}

function settleGesture() {
  const settle = gesture?.settle;
  if (gesture) gesture.settle = undefined;
  forgetLook();
  settle?.();
}

/**
 * Runs a function when the page has handled the current event, or before the next gesture if that comes first.
 * @param {() => void} settle
 * @param {number} [delay] in milliseconds
 */
function afterHandling(settle, delay = 0) {
  if (!gesture) return;
  settleGesture();
  gesture.settle = settle;
  void timePassed(delay).then(() => gesture?.settle === settle && settleGesture());
}

function noteReaction() {
  if (gesture && !gesture.reacted) say({ kind: "reacted", gesture: gesture.id });
  if (gesture) gesture.reacted = true;
}

/** How often in a row a node has changed while the person did nothing, and when last. @type {WeakMap<Node, {times: number, at: number}>} */
const idleChanges = new WeakMap();

/** After this many milliseconds without a change, a node has come to rest. */
const RESTING_TIME = 2500;

/**
 * Notes a change, and tells whether its node keeps changing by itself, as a clock or a spinner does.
 * @param {Node} node
 * @param {boolean} isIdle no gesture can have caused it
 */
function isRestless(node, isIdle) {
  const now = performance.now();
  const { times = 0, at = -Infinity } = idleChanges.get(node) ?? {};
  const before = now - at < RESTING_TIME ? times : 0;
  if (now - at > REACTION_TIME && (isIdle || before >= 2)) idleChanges.set(node, { times: before + 1, at: now });
  return before >= 2;
}

/** @param {MutationRecord} change */
function changesNothing({ target, attributeName, oldValue }) {
  return !!attributeName && (/** @type {Element} */ (target).getAttribute(attributeName) ?? "") === (oldValue ?? "");
}

/**
 * Whether a change only marks a field, its label or a box around it, as pages do when the focus comes and goes.
 * @param {MutationRecord} change
 * @param {(Element | null)[]} fields
 */
function marksField({ target, attributeName }, fields) {
  const isAbout = (/** @type {Element} */ field) => target.contains(field) || nativeLabels(field).some((label) => label === target);
  return !!attributeName && attributeName !== "aria-expanded" && fields.some((field) => !!field && isFormField(field) && isAbout(field));
}

/** @param {MutationRecord[]} records */
function judgeChanges(records) {
  const changes = records.filter((change) => !changesNothing(change));
  noteAppearances(changes);
  const isHandling = !!gesture && gesture.event.eventPhase !== Event.NONE;
  if (!gesture || (!isHandling && performance.now() - gesture.heardAt > REACTION_TIME)) {
    for (const { target } of changes) isRestless(target, true);
    return;
  }
  const fields = [...gesture.fields, focusedElement()];
  const answers = changes.filter(({ target }) => isHandling || !isRestless(target, false));
  if (gesture.typed && isHandling && gesture.event.type === "keyup" && answers.length) say({ kind: "reactedToKey", gesture: gesture.id });
  if (answers.some((change) => !marksField(change, fields))) noteReaction();
  else if (answers.length && !gesture.reacted && !gesture.reactedToFocus) {
    gesture.reactedToFocus = true;
    say({ kind: "reactedToFocus", gesture: gesture.id });
  }
}

/** @type {MutationObserver | undefined} */
let pageObserver;

/** @param {Node} root */
function observeRoot(root) {
  pageObserver ??= new MutationObserver(judgeChanges);
  pageObserver.observe(root, { subtree: true, childList: true, attributes: true, attributeOldValue: true, characterData: true });
}

/**
 * Watches the shadow roots that an event passes, which the document's observer does not see into.
 * @param {Event} event
 */
function observePath(event) {
  for (const node of event.composedPath()) if (node instanceof ShadowRoot) observeRoot(node);
}

/** Each adds one listener, unless the window has it. @type {(() => void)[]} */
const windowListeners = [];

/**
 * @param {string} type
 * @param {(event: any) => void} listener
 */
function listenOnWindow(type, listener) {
  const add = () => window.addEventListener(type, listener, { capture: true, passive: type === "wheel" });
  windowListeners.push(add);
  add();
}

/**
 * Hears the person's events before the page does, unless an element is being picked.
 * @template {keyof WindowEventMap} K
 * @param {K} type
 * @param {(event: WindowEventMap[K]) => void} listener
 */
function hear(type, listener) {
  const heard = (/** @type {WindowEventMap[K]} */ event) => {
    forgetLook();
    try {
      if (event.isTrusted && !picking) listener(event);
    } catch (error) {
      say({ kind: "notice", text: `An action may not have been recorded (${type}: ${String(error)}).` });
    }
  };
  listenOnWindow(type, heard);
}

/** @type {WeakMap<Element, number>} */
const elementNumbers = new WeakMap();

/**
 * Describes the element that a step is about, as it is before the page reacts.
 * @param {Element} element
 */
function describeSubject(element) {
  const prelude = preludeOf(element);
  // Only the row that is pointed at shows its buttons, so any locator is unique; the row makes it say which is meant.
  const outsideRow = (/** @type {Locator} */ locator) => (prelude.some(({ verb }) => verb === "hover") && !locator.within?.hasText ? 0.5 : 0);
  const named = nameable(element, outsideRow);
  if (!elementNumbers.has(element)) elementNumbers.set(element, freshId());
  // A click that makes an element editable is not a part of filling it.
  const id = `${elementNumbers.get(element)}${textFieldOf(element) ? " as a field" : ""}`;
  return { named: named.element, about: { element: id, locators: named.locators, prelude } };
}

/** Starts to record in this document. */
methods.attend = () => {
  // A new frame's blank document hands its window on to the next one.
  const isListening = !!pageObserver;
  observeRoot(document);
  if (isListening) return;
  documentId ||= freshId();
  listenForPicks();
  listenForAppearances();
  listenToPointer();
  listenToKeys();
  for (const type of /** @type {const} */ (["pointerup", "mousedown", "mouseup", "click", "dblclick", "contextmenu", "keypress", "keyup", "input", "drop", "dragend"])) {
    hear(type, (event) => gesture && Object.assign(gesture, { event, heardAt: performance.now() }));
  }
  navigationApi()?.addEventListener("navigate", (/** @type {any} */ event) => {
    if (event.navigationType === "traverse" && !event.userInitiated) say({ kind: "traverses" });
  });
};
