// The elements that an ambiguous locator matches, each with what its author needs to pick it.

const MAX_MATCHES = 10;

/** Describes these elements, or those that a question's locator matches. */
methods.describeMatches = (/** @type {Element[] | Question} */ asked) => {
  forgetLook();
  const matches = Array.isArray(asked) ? asked : asked.locator ? compileSearch(asked.locator)(document) : [];
  return matches
    .slice(0, MAX_MATCHES)
    .map((element) => ({ element: preview(element), visible: isVisible(element), locators: uniqueLocators(element, 3) }));
};
