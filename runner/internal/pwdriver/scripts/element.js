/**
 * Returns an element that the engine holds, or null in a document that has no such element.
 * @param {number} id
 * @returns {Element | null}
 */
// oxlint-disable-next-line no-unused-vars -- the driver evaluates this file as a function
function element(id) {
  try {
    return Reflect.get(globalThis, Symbol.for("retrial.engine")).element(id) ?? null;
  } catch {
    return null;
  }
}
