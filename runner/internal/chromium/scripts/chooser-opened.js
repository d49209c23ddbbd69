/**
 * Tells the engine, in its own world, which input has opened a file chooser.
 * @this {HTMLInputElement}
 */
// oxlint-disable-next-line no-unused-vars -- the driver calls this file as a function
function chooserOpened() {
  Reflect.get(globalThis, "retrialEngine").chooserOpened(this);
}
