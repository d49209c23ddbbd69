// Gets what a stock Firefox's requests sent, which Playwright does not ask it for. It runs beside Playwright's server,
// in the driver and in the workers of a Playwright suite.
"use strict";

/** @type {WeakMap<object, () => Promise<Buffer>>} by the server's Request */
const readers = new WeakMap();

/**
 * @param {any} server the classes of Playwright's server
 * @param {number} maxBytes
 */
function install({ Browser, Request }, maxBytes) {
  const collecting = new WeakSet();
  const { newContext } = Browser.prototype;
  Browser.prototype.newContext = function (/** @type {unknown[]} */ ...args) {
    if (this.options?.channel?.startsWith("moz-") && !collecting.has(this)) {
      collecting.add(this);
      this._browserSession?.sendMayFail("network.addDataCollector", { dataTypes: ["request"], maxEncodedDataSize: maxBytes });
    }
    return newContext.apply(this, args);
  };
  // Only the requests of WebDriver BiDi are told their size, just before they are filed under the browser's own id.
  const { _setBodySize: setBodySize } = Request.prototype;
  if (!setBodySize) return;
  Request.prototype._setBodySize = function (/** @type {number} */ size) {
    if (size > 0) readers.set(this, readerOf(this));
    return setBodySize.call(this, size);
  };
}

/** @param {any} request */
function readerOf(request) {
  const manager = request.frame()?._page?.delegate?._networkManager;
  const id = Promise.resolve().then(() => [...(manager?._requests ?? [])].find(([, filed]) => filed.request === request)?.[0]);
  return async () => {
    const { bytes } = await manager._session.send("network.getData", { request: await id, dataType: "request" });
    return Buffer.from(bytes.value, bytes.type === "base64" ? "base64" : "utf8");
  };
}

/**
 * @param {object} request the server's Request
 * @returns {Promise<Buffer> | undefined} undefined when it sent nothing, and empty when Firefox does not give it
 */
function sentBy(request) {
  return readers.get(request)?.().catch(() => Buffer.alloc(0));
}

module.exports = { install, sentBy };
