// Mends what Playwright says to a stock Firefox. It touches nothing but standard WebDriver BiDi messages on
// their way through the socket.
"use strict";

const { randomUUID } = require("node:crypto");
const OwnHeaders = require("./headers.cjs");

/** @typedef {{id: number, method: string, params: any}} Command */

/** In milliseconds, as driver.DoubleClickGap. */
const DOUBLE_CLICK_GAP = 5;

/**
 * Joins the parts of a click, which Playwright sends at once but as separate commands. Firefox counts clicks only
 * within one command, so that a double click would be two single ones, and it waits for a frame after each.
 * @param {Command[]} commands
 */
function joinClicks(commands) {
  /** @type {Map<string, any[]>} */
  const chains = new Map();
  for (const command of commands) {
    const source = command.method === "input.performActions" && command.params.actions[0];
    if (source?.type !== "pointer") continue;
    const chain = chains.get(command.params.context);
    if (chain) {
      if (chain.at(-1).type === "pointerUp") chain.push({ type: "pause", duration: DOUBLE_CLICK_GAP });
      chain.push(...source.actions);
      // Playwright still awaits a reply to this id.
      Object.assign(command, { method: "session.status", params: {} });
    } else {
      chains.set(command.params.context, source.actions);
    }
  }
}

/**
 * Opens tabs in place of windows, which take several times as long. A session has its Firefox to itself, so it
 * has the window too.
 * @param {Command[]} commands
 */
function preferTabs(commands) {
  for (const { method, params } of commands) {
    if (method === "browsingContext.create") params.type = "tab";
  }
}

/** @type {{key: string, id: string}[]} */
const unnamedDownloads = [];

/**
 * Gives an id to a download that Firefox reports with none, such as a blob's. Playwright would ignore it.
 * @param {unknown} data a message from Firefox
 */
function nameDownload(data) {
  if (!/** @type {string} */ (data).includes('"browsingContext.download')) return data;
  const message = JSON.parse(String(data));
  const { method, params } = message;
  if (!method?.startsWith("browsingContext.download") || params.download || params.navigation) return data;
  const key = params.context + params.url;
  if (method.endsWith("WillBegin")) {
    params.download = randomUUID();
    unnamedDownloads.push({ key, id: params.download });
  } else {
    const index = unnamedDownloads.findIndex((download) => download.key === key);
    if (index >= 0) params.download = unnamedDownloads.splice(index, 1)[0].id;
  }
  return JSON.stringify(message);
}

/** @param {{send(text: string): void}} socket */
function mend(socket) {
  const send = socket.send.bind(socket);
  const headers = new OwnHeaders(send);
  /** @type {Command[]} */
  const outbox = [];
  socket.send = (text) => {
    if (outbox.push(JSON.parse(text)) > 1) return;
    setImmediate(() => {
      const commands = outbox.splice(0);
      joinClicks(commands);
      preferTabs(commands);
      for (const command of commands) {
        headers.sending(command);
        send(JSON.stringify(command));
      }
    });
  };
  return headers;
}

/** @param {any} WebSocket the class of Playwright's sockets */
module.exports = function mendStockFirefox(WebSocket) {
  const { emit } = WebSocket.prototype;
  /** @type {WeakMap<object, OwnHeaders>} */
  const mended = new WeakMap();
  WebSocket.prototype.emit = function (/** @type {string} */ name, /** @type {unknown[]} */ ...args) {
    if (name === "open" && /^ws:\/\/127\.0\.0\.1:\d+\/session$/.test(this.url)) mended.set(this, mend(this));
    const headers = mended.get(this);
    if (name === "message" && headers) {
      args[0] = headers.receiving(nameDownload(args[0]));
      if (args[0] === undefined) return true;
    }
    return emit.call(this, name, ...args);
  };
};
