// Getting an element ready for an action. The input itself comes from the Go side, as real events.

/**
 * What a verb waits for, and how it goes on. `check` gives a failure, a way to act, or null for the pointer.
 * @typedef {object} Verb
 * @property {(element: Element, question: Question) => Answer | null} check
 * @property {(control: Element) => Answer | null} [prepare] the last thing before the input
 */

/** @type {Record<string, Verb>} */
const VERBS = {
  click: { check: notUsable },
  dblclick: { check: notUsable },
  tap: { check: notUsable },
  hover: { check: notVisible },
  check: { check: (element) => checkToggle(element, true) },
  uncheck: { check: (element) => checkToggle(element, false) },
  fill: { check: checkFill, prepare: selectContent },
  type: { check: () => ({ way: "keys" }), prepare: focusForTyping },
  press: { check: () => ({ way: "keys" }), prepare: (control) => (focusForKeys(control), null) },
  select: { check: checkSelect },
  upload: { check: checkUpload },
  // The stages of a drag: its source exists; its destination is free, unless only dragging reveals it; the two ends.
  find: { check: () => ({ way: "none" }) },
  survey: { check: (element) => (isVisible(element) ? null : { way: "none" }) },
  drag: { check: notVisible },
  drop: { check: notVisible },
};

/**
 * @param {Element} element
 * @param {string} why
 * @returns {Answer}
 */
function unfit(element, why) {
  return { kind: "unfit", final: true, received: `${preview(element)} ${why}` };
}

/**
 * @param {Element} element
 * @returns {Answer | null}
 */
function notVisible(element) {
  return surfacesOf(element).length ? null : { kind: "hidden" };
}

/**
 * @param {Element} element
 * @returns {Answer | null}
 */
function notUsable(element) {
  return notVisible(element) ?? (isDisabled(controlOf(element)) ? { kind: "disabled" } : null);
}

/**
 * @param {Element} element
 * @param {boolean} wanted
 */
function checkToggle(element, wanted) {
  const control = controlOf(element);
  const checked = isChecked(control);
  if (checked === null) return unfit(control, "is not a checkbox or a radio button");
  if (checked === wanted) return { way: "none" };
  if (!wanted && control.matches("input[type=radio i]"))
    return unfit(control, "is a radio button: check another one of its group");
  return notUsable(element);
}

/**
 * @param {Element} control as it was before the click
 * @param {() => Element[]} find
 * @param {boolean} wanted
 * @returns {Answer}
 */
function verifyToggle(control, find, wanted) {
  if (isChecked(control) === wanted) return {};
  if (!control.isConnected) {
    // The page has redrawn it, or has taken it away in answer to the click.
    const again = find();
    if (again.length !== 1 || isChecked(controlOf(again[0])) === wanted) return {};
  }
  return { kind: "unfit", received: `${preview(control)} is still ${wanted ? "unchecked" : "checked"} after a click` };
}

/**
 * @param {Element} element
 * @param {Question} question
 */
function checkUpload(element, { values = [] }) {
  const control = controlOf(element);
  if (control instanceof HTMLInputElement && control.type === "file")
    return tooManyFiles(control, values) ?? { way: "files" };
  if (isFormField(control) && ariaRole(control) !== "button") return unfit(control, "is not a file input");
  return notUsable(element);
}

/**
 * @param {HTMLInputElement} input
 * @param {string[]} files
 */
function tooManyFiles(input, files) {
  return files.length > 1 && !input.multiple ? unfit(input, "takes only one file") : null;
}

/**
 * @param {string[]} files
 * @returns {Answer}
 */
function verifyChooser(files) {
  const input = currentWatch?.chooser;
  if (!input) return { kind: "unfit", received: "it is not a file input, and a click on it opened no file chooser" };
  return tooManyFiles(input, files) ?? { id: hold(input) };
}

/**
 * One look on behalf of an action.
 * @param {Question} question
 * @param {Waiting} waiting
 * @returns {Answer | Promise<Answer>}
 */
function lookForAction(question, waiting) {
  const elements = waiting.find();
  const [element] = elements;
  const state = notJustOne(elements) ?? VERBS[question.verb].check(element, question);
  if (!state) return lookForPointer(question, waiting, element);
  if (state.kind) return state;
  const control = question.verb === "press" ? element : controlOf(element);
  const found = describeTarget(element, question);
  const id = startWatching("", () => true); // before the focus moves, since that may navigate
  const problem = state.way === "set" ? null : VERBS[question.verb].prepare?.(control);
  if (question.verb === "fill" && state.way !== "set" && currentWatch) watchText(currentWatch, control, question.text ?? "");
  return problem ?? { ...state, ...found, id, held: hold(control) };
}

/**
 * @param {Question} question
 * @param {Waiting} waiting
 * @param {Element} element
 * @returns {Promise<Answer>}
 */
async function lookForPointer(question, { find, mustReport }, element) {
  const { verb, position } = question;
  const turn = question.turn++;
  let surface = element;
  /** @type {Answer} */
  let aim = { kind: "hidden" };
  for (surface of position ? [element] : surfacesOf(element)) {
    aim = await aimAt(surface, turn, { exact: position && (() => pointAtPosition(element, position)), giveUp: mustReport });
    if (!aim.kind || aim.kind === "unstable") break;
  }
  // The page has run since the element was found.
  const elements = find();
  const replaced = elements[0] === element ? null : { kind: "unstable", received: "it was replaced" };
  const changed = notJustOne(elements) ?? replaced ?? VERBS[verb].check(element, question);
  if (changed) return changed.kind ? changed : { ...changed, ...describeTarget(element, question) };
  if (missesTarget(aim, verb)) return aim;
  return {
    way: "pointer",
    point: aim.point,
    ...describeTarget(element, question),
    id: watchPointer(question, find, element, surface),
  };
}

/**
 * What is being dragged often lies over its destination, so being covered is no obstacle to a drop.
 * @param {Answer} aim
 * @param {string} verb
 */
function missesTarget(aim, verb) {
  return !!aim.kind && !(verb === "drop" && aim.kind === "covered");
}

/**
 * @param {Question} question
 * @param {() => Element[]} find
 * @param {Element} element
 * @param {Element} surface what the pointer is aimed at: the element, or its label
 */
function watchPointer({ verb, values = [], position }, find, element, surface) {
  const isOnTarget = (/** @type {EventTarget[]} */ path) => {
    const targets = element.isConnected ? [element] : find(); // pages redraw what the pointer has entered
    if (targets.length !== 1 || (verb !== "hover" && isNativelyDisabled(targets[0]))) return false;
    if (surface !== element) return surfacesOf(targets[0]).some((other) => path.includes(other));
    const area = clickArea(targets[0]);
    return path.includes(area) || (styleOf(area).display === "contents" && path[0] === drawnParent(area));
  };
  const point = position ? pointAtPosition(element, position) : pointOn(surface);
  const isOnIframe = () => !!point && !!elementAt(point)?.matches("iframe");
  const control = controlOf(element);
  /** @type {Partial<Watch>} */
  const checks = isOnIframe() ? {} : { isOnIframe };
  let wasSubmitted = false; // a handler may send the form with the box ticked, and then cancel the click
  if (verb === "check" || verb === "uncheck") checks.verify = (leaves) => (wasSubmitted && leaves ? {} : verifyToggle(control, find, verb === "check"));
  if (verb === "upload") checks.verify = () => verifyChooser(values);
  const id = startWatching(verb, isOnTarget, checks);
  const onFormData = () => (wasSubmitted = isChecked(control) === (verb === "check"));
  if (control instanceof HTMLInputElement) control.form?.addEventListener("formdata", onFormData, { signal: currentWatch?.listening.signal });
  return id;
}

/**
 * @param {Element} element
 * @param {Question} question
 * @returns {Answer}
 */
function describeTarget(element, question) {
  notePasswordFields(element);
  return {
    password: isSecret(controlOf(element)),
    snapshot: question.snapshot ? fingerprintOf(element, undefined, question.settled) : undefined,
  };
}

/** Waits until the locator's element can take the action, and starts to watch. With no locator, keys go to the page. */
methods.ready = (/** @type {Question} */ question) => {
  stopWatching();
  if (question.locator) return waitFor(question, (waiting) => lookForAction(question, waiting), true);
  const focused = focusedElement();
  return { way: "keys", password: !!focused && isSecret(focused), id: startWatching("", () => true) };
};

/** Looks once for the visible button of a banner, and holds it. */
methods.banner = (/** @type {Question} */ question) =>
  waitFor(question, ({ find }) => {
    const button = find().find(isVisible);
    if (!button) return { kind: "missing" };
    return { value: String(hold(button)), inDialog: !!closestDeep(button, "dialog, [role=dialog], [role=alertdialog], [aria-modal=true]") };
  });
