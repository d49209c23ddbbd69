/**
 * Keeps a list of this document's WebSockets that were cut off: they had opened, and then ended with no close frame
 * although the page had not closed them. Browsers report such an end to the page alone.
 */
// oxlint-disable-next-line no-unused-vars -- a driver evaluates this file as a function
function watchSockets() {
  const key = Symbol.for("retrial.cutSockets");
  if (key in globalThis || !globalThis.WebSocket) return;
  const ABNORMAL_CLOSURE = 1006;
  const MAX_KEPT = 50;
  const now = performance.now.bind(performance); // a test may fake the clock later on
  /** @type {{url: string, at: number}[]} */
  const cut = [];
  const closedByPage = new WeakSet();
  Object.defineProperty(globalThis, key, { value: () => cut.map(({ url, at }) => ({ url, agoMS: Math.round(now() - at) })) });

  const { prototype } = WebSocket;
  prototype.close = new Proxy(prototype.close, {
    apply(close, socket, args) {
      const result = Reflect.apply(close, socket, args);
      closedByPage.add(socket);
      return result;
    },
  });
  prototype.constructor = globalThis.WebSocket = new Proxy(WebSocket, {
    construct(target, args, newTarget) {
      /** @type {WebSocket} */
      const socket = Reflect.construct(target, args, newTarget);
      socket.addEventListener("open", () => socket.addEventListener("close", ({ code }) => {
        if (code === ABNORMAL_CLOSURE && !closedByPage.has(socket) && cut.push({ url: socket.url, at: now() }) > MAX_KEPT) cut.shift();
      }));
      return socket;
    },
  });
}
