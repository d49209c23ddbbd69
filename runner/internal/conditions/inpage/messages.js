// Reports the messages of WebSockets and event streams, and keeps the watched ones from the page until retrial
// releases them.
/* oxlint-disable no-unused-vars -- install.js uses them */

/**
 * Names a message by its type, where it is JSON that has one. The rest of it may be private, and differs between runs.
 * @param {unknown} data
 */
function typeOfMessage(data) {
  const head = typeof data === 'string' ? data.slice(0, 200) : '';
  return /"(?:type|event|topic|action|kind|method)"\s*:\s*"([a-z][\w./:-]{0,39})"/i.exec(head)?.[1] ?? 'message';
}

/** @param {Waits} waits */
function followMessages(waits) {
  const global = /** @type {any} */ (window);
  for (const name of ['WebSocket', 'EventSource']) {
    global[name] = global[name].prototype.constructor = new Proxy(global[name], {
      construct(target, parts, newTarget) {
        const source = /** @type {WebSocket} */ (Reflect.construct(target, parts, newTarget));
        followSource(waits, source, `on ${name} ${new URL(source.url).pathname}`);
        return source;
      },
    });
  }
}

/**
 * @param {Waits} waits
 * @param {WebSocket} source
 * @param {string} where
 */
function followSource(waits, source, where) {
  /** A message is taken to have been awaited since the one before it, or since the page last sent one. */
  let since = waits.now();
  /** @type {{event: MessageEvent, wait: Wait, held: boolean}[]} A connection keeps its messages in order. */
  const queue = [];
  const deliver = () => {
    while (queue.length && !queue[0].held) {
      const [{ event: { data, origin, lastEventId }, wait }] = queue.splice(0, 1);
      waits.tell('ended', wait);
      source.dispatchEvent(new MessageEvent('message', { data, origin, lastEventId }));
    }
  };
  // Being the first listener, it can keep a message from the page's own.
  source.addEventListener('message', event => {
    if (!event.isTrusted) return;
    const wait = { ...waits.begin('message', `${typeOfMessage(event.data)} ${where}`), since };
    since = waits.now();
    if (!wait.watched && !queue.length) return waits.tell('ended', wait);
    event.stopImmediatePropagation();
    const entry = { event, wait, held: wait.watched };
    queue.push(entry);
    if (wait.watched) waits.hold(wait, () => { entry.held = false; deliver(); });
    return undefined;
  });
  if (!source.send) return;
  source.send = function (data) {
    since = waits.now();
    Object.getPrototypeOf(this).send.call(this, data);
  };
}
