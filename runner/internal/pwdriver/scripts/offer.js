/**
 * Offers a page's fetches and XHRs to the driver while a service worker controls it. See serviceworker.go.
 * @param {string} binding
 */
// oxlint-disable-next-line no-unused-vars -- the driver calls this file as a function
function offerRequests(binding) {
  const isControlled = () => !!navigator.serviceWorker?.controller;

  /**
   * @param {Request} request
   * @param {string} type
   * @returns {Promise<Response | undefined>} the answer in place of the server's, if there is one
   */
  async function offer(request, type) {
    const { method, url } = request;
    const offered = { method, url, type, headers: Object.fromEntries(request.headers), body: await request.clone().text() };
    const reply = JSON.parse(await Reflect.get(globalThis, binding)(JSON.stringify(offered)));
    request.signal.throwIfAborted();
    if (!reply) return undefined;
    if (reply.Abort) return Response.error();
    const body = reply.Body ? Uint8Array.from(atob(reply.Body), (char) => char.charCodeAt(0)) : null;
    return Object.defineProperty(new Response(body, { status: reply.Status, headers: reply.Headers ?? {} }), "url", { value: url });
  }

  const { fetch } = globalThis;
  globalThis.fetch = async (input, init) => {
    if (!isControlled()) return fetch(input, init);
    const request = new Request(input, init);
    const response = await offer(request, "fetch");
    if (response?.type === "error") throw new TypeError("NetworkError when attempting to fetch resource.");
    return response ?? fetch(request);
  };

  /** @type {WeakMap<XMLHttpRequest, {method: string, url: string, headers: Headers}>} the asynchronous ones that are open */
  const opened = new WeakMap();
  const { open, send, setRequestHeader } = XMLHttpRequest.prototype;

  /** Has an XHR load a response from memory. @param {XMLHttpRequest} xhr @param {Response} response */
  async function replay(xhr, response) {
    const address = URL.createObjectURL(await response.blob());
    open.call(xhr, "GET", address, true);
    if (response.type === "error") URL.revokeObjectURL(address);
    Object.defineProperties(xhr, {
      status: { get: () => (xhr.readyState > 1 ? response.status : 0), configurable: true },
      getResponseHeader: { value: (/** @type {string} */ name) => response.headers.get(name), configurable: true },
      getAllResponseHeaders: { value: () => [...response.headers].map((pair) => pair.join(": ") + "\r\n").join(""), configurable: true },
    });
    send.call(xhr);
  }

  Object.assign(XMLHttpRequest.prototype, {
    /** @this {XMLHttpRequest} @param {[string, string, boolean]} values */
    open(...values) {
      const [method, url, isAsync = true] = values;
      for (const replayed of ["status", "getResponseHeader", "getAllResponseHeaders"]) Reflect.deleteProperty(this, replayed);
      open.apply(this, values);
      if (isAsync) opened.set(this, { method, url, headers: new Headers() });
      else opened.delete(this);
    },
    /** @this {XMLHttpRequest} @param {string} name @param {string} value */
    setRequestHeader(name, value) {
      setRequestHeader.call(this, name, value);
      opened.get(this)?.headers.append(name, value);
    },
    /** @this {XMLHttpRequest} @param {XMLHttpRequestBodyInit | null} [body] */
    send(body) {
      const request = opened.get(this);
      if (!request || !isControlled()) return send.call(this, body);
      const offered = new Request(request.url, { ...request, body: /^(GET|HEAD)$/i.test(request.method) ? null : body });
      void offer(offered, "xhr").then((response) => (response ? replay(this, response) : send.call(this, body)));
    },
  });
}
