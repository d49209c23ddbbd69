// An element's text, and the ways in which text is compared.

/** A mistake in the test, such as a malformed selector. */
class InvalidInput extends Error {}

/**
 * Trims, collapses white space, and drops zero-width spaces and soft hyphens.
 * @param {string} text
 */
function squeeze(text) {
  return text
    .replace(/[\u200b\u00ad]/g, "")
    .trim()
    .replace(/\s+/g, " ");
}

/**
 * Whether the node's text is code or metadata, which nobody reads.
 * @param {Node} node
 */
function isUnread(node) {
  const tag = /** @type {Element} */ (node).localName;
  return tag === "script" || tag === "style" || tag === "noscript" || !!document.head?.contains(node);
}

/**
 * @param {Node} node
 * @returns {node is HTMLInputElement}
 */
function isInputButton(node) {
  return node instanceof HTMLInputElement && ["submit", "button", "reset"].includes(node.type);
}

/**
 * All text below a node, hidden or not, with its shadow root's text last.
 * @type {(node: Node) => string}
 */
const fullText = perLook((node) => {
  if (isUnread(node)) return "";
  if (isInputButton(node)) return node.value;
  let text = "";
  for (let child = node.firstChild; child; child = child.nextSibling) {
    const type = child.nodeType;
    if (type === child.TEXT_NODE) text += child.nodeValue;
    else if (type === child.ELEMENT_NODE) text += fullText(child);
  }
  const shadow = /** @type {Element} */ (node).shadowRoot;
  return shadow ? text + fullText(shadow) : text;
});

/**
 * The runs of text that stand directly in an element, between its child elements.
 * @param {Element} element
 */
function textRuns(element) {
  if (isInputButton(element)) return [element.value];
  const runs = [""];
  for (let child = element.firstChild; child; child = child.nextSibling) {
    if (child.nodeType === child.TEXT_NODE) runs[runs.length - 1] += child.nodeValue;
    else if (child.nodeType === child.ELEMENT_NODE) runs.push("");
  }
  return runs.filter(Boolean);
}

/**
 * @param {Pattern} pattern
 * @returns {(text: string) => boolean}
 */
function regexTest(pattern) {
  try {
    const regex = new RegExp(pattern.text, pattern.flags);
    return (text) => text.search(regex) >= 0; // unlike test(), search() keeps no position under the g flag
  } catch {
    throw new InvalidInput(`/${pattern.text}/${pattern.flags ?? ""} is not a valid regular expression`);
  }
}

/**
 * How a locator compares text: a regex sees it as it is; a literal is a substring in any letter case, or when
 * exact the whole text, and white space does not count.
 * @param {Pattern} pattern
 * @param {boolean} [exact]
 * @param {(text: string) => string} [tidy]
 * @returns {(text: string) => boolean}
 */
function textTest(pattern, exact, tidy = squeeze) {
  if (pattern.regex) return regexTest(pattern);
  const wanted = tidy(pattern.text);
  if (exact) return (text) => tidy(text) === wanted;
  const lower = wanted.toLowerCase();
  return (text) => tidy(text).toLowerCase().includes(lower);
}

/**
 * Whether the element's text passes the test while no child's does.
 * @param {Element} element
 * @param {(text: string) => boolean} test
 */
function isSmallestWithText(element, test) {
  const passes = (/** @type {Node} */ node) => test(fullText(node)) && !isUnread(node);
  if (!passes(element) || childElements(element).some(passes)) return false;
  return !element.shadowRoot || !passes(element.shadowRoot);
}

/**
 * Every label of the document by its control. Asking each control for its `labels` takes quadratic time.
 * @type {(root: Node) => Map<Element, HTMLLabelElement[]>}
 */
const labelsByControl = perLook((root) => {
  const labels = new Map();
  for (const label of /** @type {ParentNode} */ (root).querySelectorAll("label")) {
    const control = label.control;
    if (control) labels.set(control, [...(labels.get(control) ?? []), label]);
  }
  return labels;
});

/**
 * The label elements of a native control.
 * @param {Element} element
 */
function nativeLabels(element) {
  return (!element.localName.includes("-") && labelsByControl(element.getRootNode()).get(element)) || [];
}

/**
 * The texts by which a `label` locator finds the element.
 * @param {Element} element
 */
function labelTexts(element) {
  const referenced = referencedBy(element, "aria-labelledby");
  if (referenced.length) return referenced.map(fullText);
  const label = element.getAttribute("aria-label");
  return label?.trim() ? [label] : nativeLabels(element).map(fullText);
}
