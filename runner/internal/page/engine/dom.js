// Walking the DOM through shadow roots, caching within one look, and naming elements to the Go side.

/** @type {Map<Function, Map<unknown, unknown>> | null} */
let lookCaches = null;

/** Drops all that `perLook` functions have cached. */
function forgetLook() {
  lookCaches = null;
}

/**
 * Caches a function's results for as long as the page's own scripts cannot run.
 * @template K, V
 * @param {(key: K) => V} compute
 * @returns {(key: K) => V}
 */
function perLook(compute) {
  return (key) => {
    if (!lookCaches) {
      lookCaches = new Map();
      void Promise.resolve().then(forgetLook);
      uncoverMembers([document, ...Reflect.get(Document.prototype, "forms", document)]);
    }
    let cache = lookCaches.get(compute);
    if (!cache) lookCaches.set(compute, (cache = new Map()));
    let value = /** @type {V} */ (cache.get(key));
    if (value === undefined) cache.set(key, (value = compute(key)));
    return value;
  };
}

/**
 * A set of words that is built at its first use, which keeps loading cheap.
 * @param {string} words
 * @returns {(word: string) => boolean}
 */
function oneOf(words) {
  /** @type {Set<string> | undefined} */
  let set;
  return (word) => (set ??= new Set(words.split(/\s+/))).has(word);
}

const styleOf = perLook((/** @type {Element} */ element) => getComputedStyle(element));

/**
 * The scope and the open shadow roots below it, in the order in which Playwright searches them.
 * @type {(scope: Scope | ShadowRoot) => (Scope | ShadowRoot)[]}
 */
const rootsBelow = perLook((scope) => {
  const roots = [scope];
  if (scope instanceof ShadowRoot) uncoverMembers(scope.querySelectorAll("form"));
  if (scope instanceof Element && scope.shadowRoot) roots.push(...rootsBelow(scope.shadowRoot));
  const walker = document.createTreeWalker(scope, NodeFilter.SHOW_ELEMENT);
  for (let node; (node = walker.nextNode());) {
    const shadow = /** @type {Element} */ (node).shadowRoot;
    if (shadow) roots.push(...rootsBelow(shadow));
  }
  return roots;
});

/**
 * querySelectorAll, in open shadow roots too.
 * @param {Scope} scope
 * @param {string} selector
 */
function selectDeep(scope, selector) {
  const found = [];
  for (const root of rootsBelow(scope)) {
    const list = root.querySelectorAll(selector);
    for (let i = 0, count = list.length; i < count; i++) found.push(list[i]);
  }
  return found;
}

/**
 * The child elements. A form's `children` may be a field of that name.
 * @param {Node} node
 */
function childElements(node) {
  const children = [];
  for (let child = node.firstChild; child; child = child.nextSibling) {
    if (child.nodeType === child.ELEMENT_NODE) children.push(/** @type {Element} */ (child));
  }
  return children;
}

/**
 * @param {Element} element
 * @returns {Element | null}
 */
function parentOrHost(element) {
  return element.parentElement ?? (element.parentNode instanceof ShadowRoot ? element.parentNode.host : null);
}

/**
 * The parent in the tree as it is drawn, where slotted content sits in its slot.
 * @param {Element} element
 */
function drawnParent(element) {
  return element.assignedSlot ?? parentOrHost(element);
}

/**
 * `closest`, across shadow boundaries.
 * @param {Element | null} element
 * @param {string} selector
 */
function closestDeep(element, selector) {
  while (element && !element.matches(selector)) element = parentOrHost(element);
  return element;
}

/**
 * The elements that an attribute such as aria-labelledby lists by id.
 * @param {Element} element
 * @param {string} attribute
 * @returns {Element[]}
 */
function referencedBy(element, attribute) {
  const ids = element.getAttribute(attribute);
  if (!ids || !element.isConnected) return [];
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  return [...new Set(ids.split(/\s+/))].flatMap((id) => root.getElementById(id) ?? []);
}

/** The focused element, inside shadow roots too. */
function focusedElement() {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element;
}

/** @type {Map<number, WeakRef<Element>>} */
const heldElements = new Map();
let lastId = 0;

/** Ids start at random, so that one from an earlier document means nothing in this one. */
function freshId() {
  lastId ||= 1 + (crypto.getRandomValues(new Uint32Array(1))[0] >>> 2);
  return ++lastId;
}

/**
 * Gives an id by which `methods.element` and a locator of kind "held" find the element again.
 * @param {Element} element
 */
function hold(element) {
  const id = freshId();
  heldElements.set(id, new WeakRef(element));
  return id;
}

methods.element = (/** @type {number} */ id) => heldElements.get(id)?.deref();

/**
 * An element in a few words, such as `<button id="apply">Apply</button>`. It never shows a field's value.
 * @param {Element} element
 */
function preview(element) {
  let tag = element.localName;
  for (const attribute of ["id", "data-testid", "role", "type", "name", "aria-label", "placeholder", "class"]) {
    const value = element.getAttribute(attribute);
    if (value && tag.length < 60) tag += ` ${attribute}="${abridge(value, 40)}"`;
  }
  const text = element.localName === "textarea" || holdsSecret(element) ? "" : abridge(fullText(element), 50);
  return text ? `<${tag}>${text}</${element.localName}>` : `<${tag}>`;
}

/**
 * Shortens text by whole words: half of a secret would no longer be recognised and masked.
 * @param {string} text
 * @param {number} length
 */
function abridge(text, length) {
  text = squeeze(text);
  if (text.length <= length) return text;
  const end = text.indexOf(" ", length);
  if (end < 0 && text.length <= 4 * length) return text;
  return text.slice(0, end >= 0 && end <= 4 * length ? end : Math.max(0, text.lastIndexOf(" ", length))) + "…";
}
