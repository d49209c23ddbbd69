// Numbers every element, so that two tools can say which ones they found.
addEventListener("load", () => {
  let count = 0;
  const number = (/** @type {Document | ShadowRoot} */ root) => {
    for (const element of root.querySelectorAll("*")) {
      element.setAttribute("data-n", `${element.getAttribute("id") ?? element.localName}:${count++}`);
      if (element.shadowRoot) number(element.shadowRoot);
    }
  };
  number(document);
});
