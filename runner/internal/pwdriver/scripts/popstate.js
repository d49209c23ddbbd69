/**
 * Tells of a step back within the document, on which a stock Firefox is silent.
 * @param {boolean} wait false to start listening, and then true to await the step
 * @returns {Promise<unknown> | undefined}
 */
// oxlint-disable-next-line no-unused-vars -- the driver evaluates this file as a function
function popstate(wait) {
  const key = Symbol.for("retrial.popstate");
  if (wait) return Reflect.get(globalThis, key);
  Reflect.set(globalThis, key, new Promise((resolve) => addEventListener("popstate", () => resolve(true), { once: true })));
}
