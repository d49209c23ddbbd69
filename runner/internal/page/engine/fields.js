// Form fields: focusing them, and setting those that take no typed text.

const takesTypedText = oneOf("email number password search tel text url");
const takesWholeValue = oneOf("color date datetime-local month range time week");

/**
 * @param {Element} element
 * @param {Question} question
 * @returns {Answer}
 */
function checkFill(element, { text = "" }) {
  const control = controlOf(element);
  const readOnly = isReadOnly(control);
  if (readOnly === null || control instanceof HTMLSelectElement) return unfit(control, "is not a text field");
  const waiting = notUsable(element) ?? (readOnly ? { kind: "readonly" } : null);
  if (waiting) return waiting;
  if (!(control instanceof HTMLInputElement)) {
    return isFormField(control) || isEditingHost(control) ? { way: "insert" } : unfit(control, "is not a text field");
  }
  if (takesWholeValue(control.type)) {
    return acceptsValue(control, text)
      ? { way: "set" }
      : unfit(control, `does not accept this value for type ${control.type}`);
  }
  if (!takesTypedText(control.type)) return unfit(control, "is not a text field");
  if (control.type !== "number") return { way: "insert" };
  return Number.isNaN(Number(text)) ? unfit(control, "takes only a number") : { way: "number" };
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
function acceptsValue(input, text) {
  const copy = /** @type {HTMLInputElement} */ (input.cloneNode());
  copy.value = wholeValue(input, text);
  return copy.value === wholeValue(input, text);
}

/**
 * Focuses a control. It fails if keys would still go elsewhere, unless the page itself passed the focus on.
 * @param {Element} control
 * @returns {Answer | null}
 */
function takeFocus(control) {
  const before = focusedElement();
  let host = control;
  while (isEditingHost(host) && host.parentElement?.isContentEditable) host = host.parentElement;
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
 * Selects all that a field holds, so that the next input replaces it.
 * @param {Element} control
 * @returns {Answer | null}
 */
function selectContent(control) {
  const problem = takeFocus(control);
  if (problem) return problem;
  if (!control.isConnected) return { kind: "unstable", received: "it was replaced" };
  if (control instanceof HTMLInputElement || control instanceof HTMLTextAreaElement) {
    if (focusedElement() === control) control.select();
  } else {
    getSelection()?.selectAllChildren(control);
  }
  return null;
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
