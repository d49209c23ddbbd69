// Locators for an element that its own name does not set apart. A position comes last, since the next record inherits it.

/**
 * The locators, each narrowed to one of the element's first texts.
 * @param {Element} element
 * @param {Locator[]} locators
 * @returns {Locator[]}
 */
function withContent(element, locators) {
  const texts = isEditingHost(element) ? [] : textPieces(element, 2).filter((text) => isQuotable(text) && !text.endsWith("…"));
  return locators.flatMap((locator) => texts.map((text) => ({ ...locator, hasText: { text } })));
}

/**
 * Locators for an element by the icon that it holds.
 * @param {Element} element
 * @returns {Locator[]}
 */
function locatorsByIcon(element) {
  const icons = [...element.children].slice(0, 3).flatMap((part) => plainClasses(part).filter((name) => ICON_CLASS.test(name)));
  return icons.map((name) => byCss(`${CSS.escape(element.localName)}:has(.${name})`));
}

/**
 * Locators for the nearest boxes around the element that have a key or a class to themselves.
 * @param {Element} element
 * @returns {Locator[]}
 */
function scopesWithCode(element) {
  const scopes = [];
  for (let box = parentOrHost(element), depth = 0; box && box !== document.body && depth < 8 && scopes.length < 2; box = parentOrHost(box), depth++) {
    const keys = [...box.attributes].filter(({ name, value }) => KEY_ATTRIBUTE.test(name) && /^[a-z_ -]+$/i.test(value));
    const codes = [...keys.map(({ name, value }) => `[${CSS.escape(name)}="${value}"]`), ...plainClasses(box).slice(0, 3).map((name) => `.${name}`)];
    const only = box;
    scopes.push(...codes.map(byCss).filter((scope) => isOnlyMatch(scope, only)));
  }
  return scopes.slice(0, 3);
}

/**
 * The element's position in the tree, which always exists.
 * @param {Element} element
 * @returns {Locator}
 */
function pathTo(element) {
  const steps = [];
  for (let part = /** @type {Element | null} */ (element); part && part !== document.body; part = parentOrHost(part)) {
    steps.unshift(`${CSS.escape(part.localName)}:nth-of-type(${siblingNumber(part)})`);
  }
  return { ...byCss(["body", ...steps].join(" > ")), isPath: true };
}

/**
 * The locator, with the element's number if it has other matches too. There is none if it misses the element.
 * @param {Locator} locator
 * @param {Element} element
 * @returns {Locator[]}
 */
function counted(locator, element) {
  const matches = locate(locator);
  if (!matches.includes(element)) return [];
  return [matches.length > 1 ? { ...locator, nth: matches.indexOf(element) } : locator];
}

/**
 * Locators by position that still check what they can. The last has no text of the page in it.
 * @param {Element} element
 * @param {Locator[]} own the element's locators that keep what is wished
 * @param {Wishes} wishes those that the element can meet
 * @returns {Locator[]}
 */
function locatorsByPosition(element, own, { role, labelled, within, checks }) {
  const path = pathTo(element);
  const scopeRole = within?.at(-1);
  const box = scopeRole ? boxWithRole(element, scopeRole) : parentOrHost(element);
  const [scope] = box && (role || labelled || scopeRole) ? counted(scopeRole ? byRole(scopeRole) : pathTo(box), box) : [];
  const bare = scope ? { ...(role ? byRole(role) : byCss(CSS.escape(element.localName))), within: scope } : path;
  const named = scope ? own.filter((locator) => locator.name || locator.kind === "label").map((locator) => ({ ...locator, within: scope })) : [];
  const worded = [...named, ...(checksWording(checks) ? [] : withContent(element, [bare]))].slice(0, 1);
  const [last = path] = [...counted(bare, element), ...(scope ? counted(path, element) : [])];
  return [...worded.flatMap((locator) => counted(locator, element)), last];
}
