/**
 * Stops the page just before and after it opens a WebSocket to one of these origins. See socketheaders.go.
 * @param {string[]} origins
 */
// oxlint-disable-next-line no-unused-vars -- the driver calls this file as a function
function stopAroundSockets(origins) {
  /* oxlint-disable no-debugger -- the driver is the debugger, and knows these functions by their names */
  function retrialBeforeSocket() {
    debugger;
  }
  function retrialAfterSocket() {
    debugger;
  }

  /** @param {string} address */
  function isOwn(address) {
    try {
      return origins.includes(new URL(address, document.baseURI).origin.replace(/^ws/, "http"));
    } catch {
      return false; // the constructor will say what is wrong with it
    }
  }

  globalThis.WebSocket = WebSocket.prototype.constructor = new Proxy(WebSocket, {
    construct(Original, values, subclass) {
      if (!isOwn(values[0])) return Reflect.construct(Original, values, subclass);
      retrialBeforeSocket();
      try {
        return Reflect.construct(Original, values, subclass);
      } finally {
        retrialAfterSocket();
      }
    },
  });
}
