// Form fields: focusing them, and setting those that take no typed text.

const takesTypedText = oneOf("email number password search tel text url");

/** @type {Record<string, string>} the types of input whose values have one form, whatever the page's language */
const VALUE_EXAMPLES = {
  color: "#ff8800",
  date: "2030-01-31",
  "datetime-local": "2030-01-31T14:05",
  month: "2030-01",
  number: "1234.5",
  range: "50",
  time: "14:05",
  week: "2030-W05",
};

/**
 * @param {Element} element
 * @param {Question} question
 * @returns {Answer}
 */
function checkFill(element, { text = "" }) {
  const control = controlOf(element);
  const readOnly = isReadOnly(control);
  if (readOnly === null || control instanceof HTMLSelectElement) return unfit(control, "is not a text field");
  const waiting = notUsable(element) ?? (readOnly ? staysReadOnly(control) : null);
  if (waiting) return waiting;
  if (!(control instanceof HTMLInputElement)) {
    return isFormField(control) || isEditingHost(control) ? { way: "insert" } : unfit(control, "is not a text field");
  }
  if (!takesTypedText(control.type) && !(control.type in VALUE_EXAMPLES)) return unfit(control, "is not a text field");
  if (!(control.type in VALUE_EXAMPLES)) return { way: "insert" };
  if (!isWellFormed(control, text)) {
    const received = `${preview(control)} takes a value that is written like ${VALUE_EXAMPLES[control.type]}`;
    return { kind: "invalid", final: true, received };
  }
  if (control.type === "range" && Number(valueAsTaken(control, text)) !== Number(text))
    return unfit(control, "has no such value among its steps");
  return { way: control.type === "number" ? "number" : "set" };
}

/**
 * Some fields are read-only until they have the focus, to keep the browser from filling them in.
 * @param {Element} control
 * @returns {Answer | null}
 */
function staysReadOnly(control) {
  takeFocus(control);
  return isReadOnly(control) ? { kind: "readonly" } : null;
}

/**
 * @param {HTMLInputElement} input
 * @param {string} text
 */
function wholeValue(input, text) {
  return input.type === "color" ? text.trim().toLowerCase() : text.trim();
}

/**
 * Browsers silently replace a malformed value, so it is tried on a copy.
 * @param {HTMLInputElement} input
 * @param {string} text
 */
function valueAsTaken(input, text) {
  const copy = /** @type {HTMLInputElement} */ (input.cloneNode());
  copy.value = wholeValue(input, text);
  return copy.value;
}

/**
 * A date or a time may come back in a shorter form, such as without its zero seconds.
 * @param {HTMLInputElement} input
 * @param {string} text
 */
function isWellFormed(input, text) {
  if (input.type === "number" || input.type === "range") return !Number.isNaN(Number(text));
  const taken = valueAsTaken(input, text);
  return taken === wholeValue(input, text) || (input.type !== "color" && taken !== "");
}

/**
 * Focuses a control. It fails if keys would still go elsewhere, unless the page itself passed the focus on.
 * @param {Element} control
 * @returns {Answer | null}
 */
function takeFocus(control) {
  const before = focusedElement();
  let host = control;
  // In design mode the whole document is editable, and its body has the focus.
  while (isEditingHost(host) && host !== document.body && host.parentElement?.isContentEditable) host = host.parentElement;
  if (before === host && document.hasFocus()) return null; // to focus it again could move the caret
  if (host instanceof HTMLElement || host instanceof SVGElement) host.focus();
  const after = focusedElement();
  if (after === host || after !== before || !(isFormField(host) || isEditingHost(host))) return null;
  forgetLook();
  return notUsable(control) ?? { kind: "unfit", received: `${preview(control)} does not take the focus` };
}

/**
 * @param {Element} control
 * @returns {Answer | null}
 */
function focusForKeys(control) {
  const hadFocus = focusedElement() === control;
  const problem = takeFocus(control);
  // Browsers differ in where focus() leaves the caret.
  if (!hadFocus && control instanceof HTMLInputElement && control.selectionStart !== null)
    control.setSelectionRange(0, 0);
  return problem;
}

/**
 * Keys must not be lost in a read-only field, nor go to another field than the one that is meant.
 * @param {Element} control
 * @returns {Answer | null}
 */
function focusForTyping(control) {
  const before = focusedElement();
  const problem = focusForKeys(control);
  if (problem) return problem;
  if (takesText(control)) return isReadOnly(control) ? { kind: "readonly" } : null;
  const focused = focusedElement();
  let around = focused;
  while (around && around !== control) around = parentOrHost(around);
  const goesElsewhere = focused && !around && takesText(focused) && focused === before;
  return goesElsewhere ? { kind: "unfit", received: `${preview(control)} does not take the focus` } : null;
}

/** @param {Element} element */
function takesText(element) {
  if (element instanceof HTMLInputElement) return takesTypedText(element.type) || element.type in VALUE_EXAMPLES;
  return element instanceof HTMLTextAreaElement || isEditingHost(element) || ariaRole(element) === "textbox";
}

/**
 * Selects all that a field holds, so that the next input replaces it.
 * @param {Element} control
 * @returns {Answer | null}
 */
function selectContent(control) {
  const problem = takeFocus(control);
  if (problem) return problem;
  if (!control.isConnected) return { kind: "unstable", received: "it was replaced" };
  selectAll(control);
  return null;
}

/** @param {Element} control */
function selectAll(control) {
  if (control instanceof HTMLInputElement || control instanceof HTMLTextAreaElement) {
    if (focusedElement() === control) control.select();
  } else {
    getSelection()?.selectAllChildren(control);
  }
}

/**
 * The option for each value, by its value or its label; undefined where there is none.
 * @param {HTMLSelectElement} select
 * @param {string[]} values
 */
function optionsFor(select, values) {
  const options = [...select.options];
  return values.map((value) =>
    options.find((option) => option.value === value || squeeze(option.label) === squeeze(value)),
  );
}

/**
 * @param {Element} element
 * @param {Question} question
 * @returns {Answer}
 */
function checkSelect(element, { values = [] }) {
  const waiting = notUsable(element);
  if (waiting) return waiting;
  const select = controlOf(element);
  if (!(select instanceof HTMLSelectElement)) return unfit(select, "is not a select element");
  if (values.length > 1 && !select.multiple) return unfit(select, "takes only one option");
  const options = optionsFor(select, values);
  if (options.includes(undefined)) {
    const labels = [...select.options].map((option) => JSON.stringify(abridge(option.label, 40)));
    return { kind: "no-option", received: labels.slice(0, 20).join(", ") + (labels.length > 20 ? ", …" : "") };
  }
  const disabled = options.find((option) => option && isNativelyDisabled(option));
  return disabled ? { kind: "disabled", received: preview(disabled) } : { way: "set" };
}

/** Sets a held select or input whose picker belongs to the browser, and tells the page as that picker would. */
methods.set = (/** @type {Question} */ question) => {
  const control = methods.element(question.id);
  if (!control?.isConnected) return { kind: "unstable", received: "it was replaced" };
  if (control instanceof HTMLSelectElement) {
    const options = optionsFor(control, question.values ?? []);
    if (options.includes(undefined)) return { kind: "no-option" };
    control.selectedIndex = -1;
    for (const option of options) if (option) option.selected = true;
  } else {
    control.focus();
    // React shadows `value` on the element, and ignores the events after a change that went through its setter.
    Reflect.set(HTMLInputElement.prototype, "value", wholeValue(control, question.text ?? ""), control);
  }
  control.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  control.dispatchEvent(new Event("change", { bubbles: true }));
  return {};
};
