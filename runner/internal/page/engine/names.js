// The accessible name, after the W3C's Accessible Name and Description Computation 1.2 and its HTML and SVG mappings.

/**
 * Where the computation stands.
 * @typedef {object} NameWalk
 * @property {Set<Element>} visited
 * @property {boolean} [below] in the content of the element that is being named
 * @property {boolean} [inLabel] in an element that was referred to as a label
 * @property {boolean} [inLabelledBy] that reference was aria-labelledby, which is not followed twice
 * @property {boolean} [withHidden] that label is itself hidden, so its hidden content counts
 */

const isNamedByContent = oneOf(`button cell checkbox columnheader gridcell heading link menuitem menuitemcheckbox
  menuitemradio option radio row rowheader switch tab tooltip treeitem`);

/** Roles that lend their content to an ancestor's name, although they take no name from it themselves. */
const lendsContent = oneOf(`caption code contentinfo definition deletion emphasis insertion list listitem mark none
  paragraph presentation region rowgroup strong subscript superscript table term time`);

const isRangeRole = oneOf("meter progressbar scrollbar slider spinbutton");

/**
 * The name with its white space collapsed.
 * @type {(element: Element) => string}
 */
const accessibleName = perLook((element) =>
  isNamelessRole(ariaRole(element)) ? "" : squeeze(textAlternative(element, { visited: new Set() })),
);

/**
 * @param {Element} element
 * @param {NameWalk} walk
 * @returns {string}
 */
function textAlternative(element, walk) {
  if (walk.visited.has(element)) return "";
  if (isNeverExposed(element.localName) || (!walk.withHidden && isAriaHidden(element))) return "";
  const labels = referencedBy(element, "aria-labelledby");
  if (labels.length && !walk.inLabelledBy) {
    const name = labelsText(labels, walk, true);
    if (name) return name;
  }
  walk.visited.add(element);
  const role = ariaRole(element);
  if ((walk.below || walk.inLabel) && !labels.includes(element)) {
    const value = embeddedValue(element, role, walk);
    if (value !== null) return value;
  }
  const label = attributeText(element, "aria-label");
  if (label) return label;
  const presentational = isPresentational(role);
  const native = presentational ? null : nativeName(element, walk, labels.length > 0);
  if (native !== null) return native;
  const lends = walk.inLabel || (walk.below && (!role || lendsContent(role)));
  if (lends || isNamedByContent(role) || (element.localName === "summary" && !presentational)) {
    const content = contentText(element, walk);
    // White space between words counts inside a name, but is no name by itself.
    if (walk.below || walk.inLabel ? content : content.trim()) return content;
  }
  return presentational ? "" : attributeText(element, "title");
}

/**
 * @param {Element} element
 * @param {string} attribute
 */
function attributeText(element, attribute) {
  const text = element.getAttribute(attribute);
  return text?.trim() ? text : "";
}

/**
 * @param {Element[]} labels
 * @param {NameWalk} walk
 * @param {boolean} [inLabelledBy]
 */
function labelsText(labels, { visited }, inLabelledBy) {
  const texts = labels.map((label) =>
    textAlternative(label, { visited, inLabel: true, inLabelledBy, withHidden: isAriaHidden(label) }),
  );
  return (inLabelledBy ? texts : texts.filter(Boolean)).join(" ");
}

/**
 * What a control contributes to a label in which it stands; null if the element is no such control.
 * @param {Element} element
 * @param {string} role
 * @param {NameWalk} walk
 */
function embeddedValue(element, role, walk) {
  const isField = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
  if (role === "textbox" || role === "searchbox") {
    if (isSecret(element)) return ""; // names are shown and stored
    return isField ? element.value : (element.textContent ?? "");
  }
  if (role === "combobox" || role === "listbox") {
    const options = chosenOptions(element, role);
    if (!options.length && isField) return element.value;
    return options.map((option) => textAlternative(option, { ...walk, below: true })).join(" ");
  }
  if (isRangeRole(role)) {
    return (
      element.getAttribute("aria-valuetext") ??
      element.getAttribute("aria-valuenow") ??
      element.getAttribute("value") ??
      ""
    );
  }
  return role === "menu" ? "" : null;
}

/**
 * @param {Element} element
 * @param {string} role
 * @returns {Element[]}
 */
function chosenOptions(element, role) {
  if (element instanceof HTMLSelectElement) {
    return element.selectedOptions.length ? [...element.selectedOptions] : [...element.options].slice(0, 1);
  }
  const owned = (/** @type {Element} */ owner) => [
    ...owner.querySelectorAll("*"),
    ...referencedBy(owner, "aria-owns").flatMap((other) => [other, ...other.querySelectorAll("*")]),
  ];
  const list = role === "listbox" ? element : owned(element).find((other) => ariaRole(other) === "listbox");
  return list
    ? owned(list).filter((other) => other.getAttribute("aria-selected") === "true" && ariaRole(other) === "option")
    : [];
}

/**
 * The name that HTML or SVG gives the element; null if the computation goes on to its content.
 * @param {Element} element
 * @param {NameWalk} walk
 * @param {boolean} hasLabelledBy
 * @returns {string | null}
 */
function nativeName(element, walk, hasLabelledBy) {
  const title = () => attributeText(element, "title");
  const fromChild = (/** @type {string} */ tag) => {
    const child = childElements(element).find((other) => other.localName === tag);
    return child ? labelsText([child], walk, walk.inLabelledBy || tag === "title") : null;
  };
  switch (element.localName) {
    case "input":
    case "select":
    case "textarea":
      return fieldName(/** @type {HTMLInputElement} */ (element), walk, hasLabelledBy);
    case "button":
      return hasLabelledBy ? null : nativeLabelsText(element, walk);
    case "meter":
    case "output":
    case "progress":
      return hasLabelledBy ? null : (nativeLabelsText(element, walk) ?? title());
    case "fieldset":
      return hasLabelledBy ? null : (fromChild("legend") ?? title());
    case "figure":
      return hasLabelledBy ? null : (fromChild("figcaption") ?? title());
    case "table":
      return fromChild("caption") ?? (element.getAttribute("summary") || null);
    case "area":
    case "img":
      return attributeText(element, "alt") || title();
    default:
      return element instanceof SVGElement
        ? (fromChild("title") ?? (attributeText(element, "xlink:title") || null))
        : null;
  }
}

/**
 * @param {Element} element
 * @param {NameWalk} walk
 */
function nativeLabelsText(element, walk) {
  const labels = nativeLabels(element);
  return labels.length ? labelsText(labels, walk) : null;
}

const showsPlaceholder = oneOf("email number password search tel text textarea url");

/**
 * @param {HTMLInputElement} field
 * @param {NameWalk} walk
 * @param {boolean} hasLabelledBy
 */
function fieldName(field, walk, hasLabelledBy) {
  const title = attributeText(field, "title");
  const labelled = () => (walk.inLabelledBy ? null : nativeLabelsText(field, walk));
  switch (field.type) {
    case "submit":
      return field.value.trim() || "Submit";
    case "reset":
      return field.value.trim() || "Reset";
    case "button":
      return field.value.trim() || title;
    case "file":
      return labelled() ?? "Choose File";
    case "image":
      return labelled() ?? (attributeText(field, "alt") || title || "Submit");
    default:
      if (hasLabelledBy) return null;
      return (
        nativeLabelsText(field, walk) ??
        (title || (showsPlaceholder(field.type) ? attributeText(field, "placeholder") : ""))
      );
  }
}

/**
 * @param {Element} element
 * @param {NameWalk} walk
 */
function contentText(element, walk) {
  const inner = walk.below ? walk : { ...walk, below: true };
  const slotted = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  const own = [...element.childNodes, ...(element.shadowRoot?.childNodes ?? []), ...referencedBy(element, "aria-owns")];
  let text = generatedText(element, "::before");
  for (const node of slotted.length ? slotted : own.filter((child) => !(/** @type {Element} */ (child).assignedSlot))) {
    if (node.nodeType === node.TEXT_NODE) text += node.nodeValue;
    if (!(node instanceof Element)) continue;
    const part = textAlternative(node, inner);
    text += styleOf(node).display === "inline" && node.localName !== "br" ? part : ` ${part} `;
  }
  return text + generatedText(element, "::after");
}

/**
 * The text of a pseudo-element's `content`. What follows a slash is its alternative text, and wins.
 * @param {Element} element
 * @param {string} pseudo
 */
function generatedText(element, pseudo) {
  const style = getComputedStyle(element, pseudo);
  const content = style.content;
  if (!content || content === "none" || content === "normal") return "";
  if (style.display === "none" || style.visibility === "hidden") return "";
  /** @type {string | null} */
  let text = "";
  const tokens = /"((?:[^"\\]|\\.)*)"|attr\(\s*([^\s)]+)\s*\)|[\w-]+\((?:"(?:[^"\\]|\\.)*"|[^")])*\)|\S/gs;
  for (const [token, quoted, attribute] of content.matchAll(tokens)) {
    if (token === "/") text = "";
    else if (text === null) continue;
    else if (quoted !== undefined) text += unescapeCss(quoted);
    else if (attribute) text += element.getAttribute(attribute) ?? "";
    else text = null; // an image, a counter or a quotation mark
  }
  if (text === null) return "";
  return style.display === "inline" ? text : ` ${text} `;
}
