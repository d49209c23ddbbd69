// From a locator to its elements.

/**
 * Checks the whole locator, and gives a function that finds its elements, in the document unless it is told where.
 * Mistakes throw InvalidInput.
 * @param {Locator} locator
 * @returns {(root?: Scope) => Element[]}
 */
function compileLocator(locator) {
  const scopes = locator.within && compileLocator(locator.within);
  const search = compileSearch(locator);
  const filters = compileFilters(locator);
  return (root = document) => {
    let found = [...new Set((scopes ? scopes(root) : [root]).flatMap((scope) => search(scope)))];
    for (const keeps of filters) found = found.filter(keeps);
    if (typeof locator.nth !== "number") return found;
    const nth = found.at(locator.nth);
    return nth ? [nth] : [];
  };
}

/**
 * @param {Locator} locator
 * @returns {((element: Element) => boolean)[]}
 */
function compileFilters({ value, hasText, hasNotText, has, hasNot, visible, states = {} }) {
  /** @type {((element: Element) => boolean)[]} */
  const filters = Object.entries(states).map(([state, wanted]) => (element) => {
    return (state === "disabled" ? String(isDisabled(element)) : ariaStates(element, value.text.toLowerCase())[state]) === wanted;
  });
  for (const text of [hasText, hasNotText]) {
    const test = text && textTest(text);
    if (test) filters.push((element) => test(fullText(element)) === (text === hasText));
  }
  for (const inner of [has, hasNot]) {
    const find = inner && compileLocator(inner);
    if (find) filters.push((element) => find(element).length > 0 === (inner === has));
  }
  if (typeof visible === "boolean") filters.push((element) => isVisible(element) === visible);
  return filters;
}

/**
 * The elements that a locator matches now.
 * @param {Locator} locator
 */
function locate(locator) {
  return compileLocator(locator)();
}

/**
 * @param {Locator} locator
 * @returns {(scope: Scope) => Element[]}
 */
function compileSearch({ kind, value, name, exact, attribute }) {
  switch (kind) {
    case "css":
      return compileCss(value.text);
    case "xpath":
      return compileXPath(value.text);
    case "role":
      return compileRole(value.text, name && textTest(name, exact));
    case "text": {
      const test = textTest(value, exact);
      // Alone among the kinds, text may match the element in which it is looked for.
      return (scope) =>
        [...(scope instanceof Element ? [scope] : []), ...selectDeep(scope, "*")].filter((element) =>
          isSmallestWithText(element, test),
        );
    }
    case "label": {
      const test = textTest(value, exact);
      const labelled = "[aria-labelledby], [aria-label], button, input, meter, output, progress, select, textarea";
      return (scope) => selectDeep(scope, labelled).filter((element) => labelTexts(element).some(test));
    }
    case "testId":
      return compileAttribute(attribute || "data-testid", value, true);
    case "alt":
    case "placeholder":
    case "title":
      return compileAttribute(kind, value, exact);
    case "firstOf": {
      const choices = /** @type {Locator[]} */ (JSON.parse(value.text)).map((choice) => compileLocator(choice));
      return () => choices.reduce((/** @type {Element[]} */ found, choice) => (found.length ? found : choice()), []);
    }
    case "held":
      return () => [methods.element(Number(value.text))].filter((element) => element?.isConnected);
    default:
      throw new InvalidInput(`${JSON.stringify(kind)} is not a kind of locator`);
  }
}

/**
 * @param {string} attribute
 * @param {Pattern} value
 * @param {boolean} [exact]
 * @returns {(scope: Scope) => Element[]}
 */
function compileAttribute(attribute, value, exact) {
  const test = textTest(value, exact, (text) => text);
  const selector = `[${CSS.escape(attribute)}]`;
  return (scope) => selectDeep(scope, selector).filter((element) => test(element.getAttribute(attribute) ?? ""));
}

/**
 * @param {string} written
 * @param {((name: string) => boolean) | undefined} nameTest
 * @returns {(scope: Scope) => Element[]}
 */
function compileRole(written, nameTest) {
  const role = written.toLowerCase();
  if (!isAriaRole(role)) throw new InvalidInput(`${JSON.stringify(written)} is not an ARIA role`);
  const candidates = roleCandidates(role);
  return (scope) =>
    selectDeep(scope, candidates).filter(
      (element) =>
        ariaRole(element) === role && !isAriaHidden(element) && (!nameTest || nameTest(accessibleName(element))),
    );
}

/**
 * @param {string} path
 * @returns {(scope: Scope) => Element[]}
 */
function compileXPath(path) {
  /** @param {Scope} scope */
  const search = (scope) => {
    const expression = scope !== document && path.startsWith("/") ? "." + path : path;
    const result = document.evaluate(expression, scope, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
    return Array.from({ length: result.snapshotLength }, (_, i) => result.snapshotItem(i)).filter(
      (node) => node instanceof Element,
    );
  };
  try {
    document.evaluate(path, document.createElement("div"), null, XPathResult.FIRST_ORDERED_NODE_TYPE);
  } catch {
    throw new InvalidInput(`${JSON.stringify(path)} is not an XPath expression that gives elements`);
  }
  return search;
}

/**
 * Why these matches are not one element; null if they are.
 * @param {Element[]} elements
 * @returns {Answer | null}
 */
function notJustOne(elements) {
  if (elements.length === 1) return null;
  if (!elements.length) return { kind: "missing" };
  return {
    kind: "ambiguous",
    final: true,
    received: `${elements.length} elements`,
    matches: elements.slice(0, 10).map(preview),
  };
}
