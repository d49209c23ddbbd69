// The states of an element that actions wait for and assertions ask about.

/**
 * Whether styles let the element be drawn, whatever its size.
 * @param {Element} element
 */
function isRendered(element) {
  if (styleOf(element).visibility !== "visible") return false;
  if (element.checkVisibility?.() === false) return false;
  // WebKit's checkVisibility overlooks a closed details element.
  const details = element.parentElement?.closest("details:not([open])");
  return !details || !!details.querySelector(":scope > summary")?.contains(element);
}

/**
 * For an element with no box of its own: whether it has text that takes up room, or a child that passes the test.
 * @param {Element} element
 * @param {(child: Element) => boolean} shows
 */
function showsContent(element, shows) {
  return [...element.childNodes].some((child) => {
    if (child instanceof Element) return shows(child);
    if (child.nodeType !== child.TEXT_NODE) return false;
    const range = document.createRange();
    range.selectNode(child);
    return hasArea(range.getBoundingClientRect());
  });
}

/** @param {DOMRect} box */
function hasArea(box) {
  return box.width > 0 && box.height > 0;
}

/**
 * Opacity and being scrolled out of view do not count.
 * @param {Element} element
 * @returns {boolean}
 */
function isVisible(element) {
  if (styleOf(element).display === "contents") return showsContent(element, isVisible);
  return isRendered(element) && (hasArea(element.getBoundingClientRect()) || strokesOf(element).length > 0);
}

/** @param {Element} element */
function isEditingHost(element) {
  return element instanceof HTMLElement && element.isContentEditable;
}

/**
 * @param {Element} element
 * @returns {element is HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement}
 */
function isFormField(element) {
  return (
    element instanceof HTMLInputElement ||
    element instanceof HTMLTextAreaElement ||
    element instanceof HTMLSelectElement
  );
}

/**
 * The control that an element stands for: the button around it, or the field that its label names.
 * @param {Element} element
 */
function controlOf(element) {
  if (isFormField(element) || isEditingHost(element)) return element;
  const control = element.closest("button, [role=button], [role=checkbox], [role=radio]") ?? element;
  if (control.matches("a, button, [role=link], [role=button], [role=checkbox], [role=radio], [role=switch]"))
    return control;
  return control.closest("label")?.control ?? control;
}

/** @param {Element} element */
function isNativelyDisabled(element) {
  return element.matches(":is(button, input, select, textarea, option, optgroup):disabled");
}

const takesAriaDisabled = oneOf(`application button checkbox columnheader combobox grid gridcell group link listbox menu
  menubar menuitem menuitemcheckbox menuitemradio option radio radiogroup row rowheader scrollbar searchbox separator
  slider spinbutton switch tab tablist textbox toolbar tree treegrid treeitem`);

/** @param {Element} element */
function isDisabled(element) {
  if (isNativelyDisabled(element)) return true;
  if (!takesAriaDisabled(ariaRole(element))) return false;
  const nearest = closestDeep(element, "[aria-disabled=true i], [aria-disabled=false i]");
  return !!nearest?.matches("[aria-disabled=true i]");
}

const takesAriaReadOnly = oneOf(`checkbox columnheader combobox grid gridcell listbox radiogroup rowheader searchbox
  slider spinbutton switch textbox treegrid`);

/**
 * Null for an element that could never be edited.
 * @param {Element} element
 */
function isReadOnly(element) {
  if (isFormField(element)) return element.hasAttribute("readonly");
  if (takesAriaReadOnly(ariaRole(element))) return element.getAttribute("aria-readonly") === "true";
  return isEditingHost(element) ? false : null;
}

const takesAriaChecked = oneOf("checkbox menuitemcheckbox menuitemradio option radio switch treeitem");

/**
 * Null for an element that cannot be checked.
 * @param {Element} element
 */
function isChecked(element) {
  if (element instanceof HTMLInputElement && (element.type === "checkbox" || element.type === "radio"))
    return element.checked;
  return takesAriaChecked(ariaRole(element)) ? element.getAttribute("aria-checked") === "true" : null;
}
