// The accessibility tree below an element, and its snapshot in the YAML form that Playwright uses.

/**
 * @typedef {object} AriaNode
 * @property {string} role
 * @property {string} name
 * @property {Record<string, string>} states those that the role has, such as checked: "false"
 * @property {Record<string, string>} properties a link's url, a text box's placeholder
 * @property {(AriaNode | string)[]} children
 * @property {boolean} [secret] its text is compared, and never shown
 */

const takesAriaExpanded = oneOf(`application button checkbox columnheader combobox gridcell link listbox menuitem
  menuitemcheckbox menuitemradio row rowheader switch tab treeitem`);
const takesAriaInvalid = oneOf(`application checkbox columnheader combobox gridcell listbox radiogroup rowheader
  searchbox slider spinbutton switch textbox tree`);
const takesAriaLevel = oneOf("heading listitem row treeitem");
const takesAriaSelected = oneOf("columnheader gridcell option row rowheader tab treeitem");
const showsNoValue = oneOf("checkbox file radio");

/** A longer name is left out of a snapshot, since YAML limits the length of a key. */
const LONGEST_ARIA_NAME = 900;

/**
 * The states that an element's role has, in the order in which a snapshot writes them.
 * @param {Element} element
 * @param {string} role
 */
function ariaStates(element, role) {
  const said = (/** @type {string} */ state) => element.getAttribute(`aria-${state}`);
  /** @type {Record<string, string>} */
  const states = {};
  if (takesAriaChecked(role)) {
    const input = element instanceof HTMLInputElement ? element : undefined;
    const isNative = input?.type === "checkbox" || input?.type === "radio";
    const isMixed = input?.indeterminate || (!isNative && said("checked") === "mixed");
    states.checked = isMixed ? "mixed" : String(isChecked(element));
  }
  if (takesAriaDisabled(role)) states.disabled = String(isDisabled(element));
  if (takesAriaExpanded(role)) {
    if (element instanceof HTMLDetailsElement) states.expanded = String(element.open);
    else if (said("expanded") !== null) states.expanded = String(said("expanded") === "true");
  }
  if (takesAriaInvalid(role)) {
    const invalid = said("invalid") ?? "";
    states.invalid = /^(grammar|spelling)$/.test(invalid) ? invalid : String(!/^(\s*|false)$/i.test(invalid));
  }
  if (takesAriaLevel(role)) {
    const level = Number(/^h([1-6])$/.exec(element.localName)?.[1] ?? said("level"));
    states.level = String(Number.isInteger(level) && level > 0 ? level : 0);
  }
  if (role === "button") states.pressed = /^(true|mixed)$/.exec(said("pressed") ?? "")?.[0] ?? "false";
  if (takesAriaSelected(role)) {
    const selected = element instanceof HTMLOptionElement ? element.selected : said("selected")?.toLowerCase() === "true";
    states.selected = String(selected);
  }
  return states;
}

/** @param {Element} element */
function isRunOfText(element) {
  return styleOf(element).display === "inline" && element.childNodes.length === 1 && element.firstChild instanceof Text;
}

/**
 * The node of an element, still without its children; null if only its content counts.
 * @param {Element} element
 * @returns {AriaNode | null}
 */
function ariaNodeOf(element) {
  const isFrame = element.localName === "iframe" || element.localName === "frame";
  const role = isFrame ? "iframe" : ariaRole(element);
  if (!role || isPresentational(role) || (role === "generic" && isRunOfText(element))) return null;
  const name = isFrame ? "" : accessibleName(element);
  /** @type {Record<string, string>} */
  const properties = {};
  const [href, placeholder] = [element.getAttribute("href"), element.getAttribute("placeholder")];
  if (role === "link" && href !== null) properties.url = href.replace(/^(data:[^,]*,).*/s, "$1…");
  if (role === "textbox" && placeholder !== null && placeholder !== name) properties.placeholder = placeholder;
  return { role, name, states: ariaStates(element, role), properties, children: [] };
}

/**
 * The nodes that assistive technology reads as an element's content, in its order.
 * @param {Element} element
 * @returns {Node[]}
 */
function exposedContent(element) {
  const slotted = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  const unslotted = [...element.childNodes].filter((child) => !(/** @type {Element} */ (child).assignedSlot));
  const content = slotted.length ? slotted : [...unslotted, ...(element.shadowRoot?.childNodes ?? [])];
  return [...content, ...referencedBy(element, "aria-owns")];
}

/**
 * Joins each run of texts into one, and drops a text that only repeats the name.
 * @param {AriaNode} node
 */
function joinAriaTexts(node) {
  /** @type {(AriaNode | string)[]} */
  const joined = [];
  for (const child of node.children) {
    if (typeof child === "string" && typeof joined.at(-1) === "string") joined[joined.length - 1] += child;
    else joined.push(child);
  }
  node.children = joined.map((child) => (typeof child === "string" ? squeeze(child) : child)).filter(Boolean);
  if (node.children.length === 1 && node.children[0] === node.name) node.children = [];
  return node;
}

/**
 * A nameless root that holds what the element exposes: its own node or, if it has none, its content.
 * @param {Element} top
 * @returns {AriaNode}
 */
function ariaTree(top) {
  /** aria-owns may name an element twice, or its own ancestor. */
  const placed = new Set();
  /**
   * @param {Node} source
   * @param {AriaNode} parent
   * @param {boolean} inSecret
   */
  const place = (source, parent, inSecret) => {
    if (placed.has(source)) return;
    placed.add(source);
    if (source instanceof Text && parent.role !== "textbox") {
      parent.children.push(source.data);
      parent.secret ||= inSecret;
    }
    if (!(source instanceof Element) || isAriaHidden(source)) return;
    const own = ariaNodeOf(source);
    const node = own ?? parent;
    const field = source instanceof HTMLInputElement || source instanceof HTMLTextAreaElement ? source : undefined;
    const secret = inSecret || ((!!field || isEditingHost(source)) && isSecret(source));
    if (own) parent.children.push(own);
    if (own && field && !showsNoValue(field.type)) Object.assign(own, { children: [field.value], secret });
    const gap = styleOf(source).display === "inline" && source.localName !== "br" ? "" : " ";
    node.children.push(gap + generatedText(source, "::before"));
    for (const child of exposedContent(source)) place(child, node, secret);
    node.children.push(generatedText(source, "::after") + gap);
    if (own) joinAriaTexts(own);
    if (own?.role === "generic" && !own.children.length) parent.children.pop();
  };
  /** @type {AriaNode} */
  const root = { role: "", name: "", states: {}, properties: {}, children: [] };
  place(top, root, false);
  return joinAriaTexts(root);
}

/**
 * Whether YAML would take the text for something else, were it written without quotes.
 * @param {string} text
 */
function needsYamlQuotes(text) {
  const hasSyntax = /^[-[\]&*,?!>|@"'#%\s]|[{}`]|[^\P{Cc}\t]|:(\s|$)|\s(#|$)/u.test(text);
  return hasSyntax || /^(y|n|yes|no|on|off|true|false|null|~)$/i.test(text) || !Number.isNaN(Number(text));
}

/** @param {string} text */
function yamlValue(text) {
  if (!needsYamlQuotes(text)) return text;
  return JSON.stringify(text).replace(/\p{Cc}/gu, (control) => `\\x${control.charCodeAt(0).toString(16)}`);
}

/**
 * A node's own line, such as `heading "Cart" [level=1]`.
 * @param {AriaNode} node
 */
function ariaHeading({ role, name, states }) {
  const words = [role];
  if (name && name.length <= LONGEST_ARIA_NAME) words.push(JSON.stringify(name));
  for (const [state, value] of Object.entries(states)) {
    if (value !== "false" && value !== "0") words.push(value === "true" ? `[${state}]` : `[${state}=${value}]`);
  }
  const heading = words.join(" ");
  return needsYamlQuotes(heading) ? `'${heading.replaceAll("'", "''")}'` : heading;
}

/**
 * @param {AriaNode} root
 * @param {string} forSecret what stands for a secret field's text; with "" nothing does
 */
function ariaYaml(root, forSecret) {
  /** @type {string[]} */
  const lines = [];
  const shownChildren = (/** @type {AriaNode} */ { children, secret }) =>
    secret ? children.map((child) => (typeof child === "string" ? forSecret : child)).filter(Boolean) : children;
  /**
   * @param {AriaNode | string} node
   * @param {string} indent
   */
  const write = (node, indent) => {
    if (typeof node === "string") return void lines.push(`${indent}- text: ${yamlValue(node)}`);
    const [children, properties] = [shownChildren(node), Object.entries(node.properties)];
    const line = `${indent}- ${ariaHeading(node)}`;
    if (!properties.length && children.length === 1 && typeof children[0] === "string")
      return void lines.push(`${line}: ${yamlValue(children[0])}`);
    lines.push(properties.length + children.length ? `${line}:` : line);
    for (const [name, value] of properties) lines.push(`${indent}  - /${name}: ${yamlValue(value)}`);
    for (const child of children) write(child, indent + "  ");
  };
  for (const child of shownChildren(root)) write(child, "");
  return lines.join("\n");
}

/**
 * An element's snapshot as `toMatchAriaSnapshot` takes it: secret fields are written without their text.
 * @param {Element} element
 */
function ariaCheckOf(element) {
  return ariaYaml(ariaTree(element), "");
}

/** The element that stands for the page, unless the document is still empty. */
function pageContent() {
  return [document.body ?? document.documentElement].filter(Boolean);
}

/** Waits for the element, and gives its snapshot. With no locator it is the page's; the verb "check" asks for `ariaCheckOf`. */
methods.ariaSnapshot = (/** @type {Question} */ question) =>
  waitFor(question, ({ find }) => {
    const elements = question.locator ? find() : pageContent();
    const problem = notJustOne(elements);
    if (problem) return problem;
    return { value: question.verb === "check" ? ariaCheckOf(elements[0]) : ariaYaml(ariaTree(elements[0]), MASKED) };
  });
