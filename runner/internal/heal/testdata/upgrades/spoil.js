// Takes an element away, or keeps its ids, classes and place and gives it another meaning.
// oxlint-disable-next-line no-unused-expressions -- the benchmark appends the call
(async (/** @type {string} */ selector, /** @type {boolean} */ remove) => {
  const find = () =>
    selector.startsWith("/") ? document.evaluate(selector, document, null, XPathResult.FIRST_ORDERED_NODE_TYPE).singleNodeValue : document.querySelector(selector);
  while (!find()) await new Promise(requestAnimationFrame);
  const found = /** @type {Element} */ (find());
  // An icon stands for its control.
  const element = /** @type {HTMLInputElement} */ ((!found.textContent?.trim() && found.closest("a, button, input, [role=combobox]")) || found);
  if (remove) {
    element.blur(); // or an editor that closes when it loses the focus would remove it a second time
    return element.remove();
  }
  // What these hold is a value, and no label.
  if (element.matches("input:is([type=button], [type=submit])")) element.value = "Revoke licence";
  const isField = element.matches("input:not([type=button], [type=submit]), select, textarea, progress, [contenteditable]");
  const meaning = isField ? "Pet's birthday" : "Revoke licence";
  element.removeAttribute("aria-labelledby");
  for (const name of ["aria-label", "title", "placeholder", "alt"]) if (element.hasAttribute(name)) element.setAttribute(name, meaning);
  for (const label of element.labels ?? []) {
    const texts = [...label.childNodes].filter((node) => node !== element && !node.contains(element) && node.textContent?.trim());
    texts.forEach((node, i) => (node.textContent = i ? "" : meaning));
  }
  if (isField) element.setAttribute("aria-label", meaning);
  else if (element.matches("svg")) element.replaceWith(meaning); // a drawing shows no text
  else element.textContent = meaning;
})
