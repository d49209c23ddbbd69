/**
 * Enters text through the browser's own editor, or returns the frame element that has the focus.
 * Playwright's way for stock Firefox assigns to `value`, which React and its like take for no change at all.
 * @param {string} text
 * @returns {Element | null}
 */
// oxlint-disable-next-line no-unused-vars -- the driver evaluates this file as a function
function insert(text) {
  let focused = document.activeElement;
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
  if (!focused || focused.matches("iframe, frame")) return focused;

  // execCommand leaves this event out, and rich text editors do their work in it.
  const before = new InputEvent("beforeinput", { inputType: "insertText", data: text, bubbles: true, cancelable: true, composed: true });
  if (focused.dispatchEvent(before)) document.execCommand("insertText", false, text);
  return null;
}
