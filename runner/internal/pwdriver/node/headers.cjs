// Adds a session's extra headers to a stock Firefox's requests, hop by hop, where they go to the app's own origins.
// Playwright's own ways send them to every origin, or after a redirect to wherever that leads.
"use strict";

const fs = require("node:fs");
const path = require("node:path");

/** @typedef {{id: number, method: string, params: any}} Command */
/** @typedef {{name: string, value: {type: string, value: string}}} Header */

/** Commands of our own are numbered from here, far above Playwright's. */
const FIRST_ID = 2 ** 30;

class OwnHeaders {
  /** @type {{origins: string[] | null, headers: Record<string, string>} | undefined} */
  #rule;
  /** @type {string | undefined} */
  #intercept;
  #lastId = FIRST_ID;
  /** @type {Map<string, Header[] | undefined>} the headers of requests that Playwright is deciding on */
  #routed = new Map();
  #send;

  /** @param {(text: string) => void} send */
  constructor(send) {
    this.#send = send;
  }

  /** @param {string} method @param {object} params */
  #command(method, params) {
    this.#send(JSON.stringify({ id: this.#lastId++, method, params }));
  }

  /**
   * Firefox carries the headers of one hop over to the next, so they must also be taken off again.
   * @param {{url: string, headers: Header[]}} request
   * @param {number} redirectCount
   * @returns {Header[] | undefined} undefined when they are right as they are
   */
  #headersOf({ url, headers }, redirectCount) {
    if (!this.#rule) return undefined;
    const extra = Object.entries(this.#rule.headers);
    const others = headers.filter(({ name }) => !extra.some(([added]) => added.toLowerCase() === name.toLowerCase()));
    if (!this.#rule.origins?.includes(new URL(url).origin.replace(/^ws/, "http"))) return redirectCount ? others : undefined;
    return [...others, ...extra.map(([name, value]) => ({ name, value: { type: "string", value } }))];
  }

  /** @param {Command} command one of Playwright's, which may be changed */
  sending({ method, params }) {
    if (method === "browser.createUserContext") {
      const file = path.join(__dirname, "..", "headers.json");
      this.#rule = fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, "utf8")) : undefined;
      if (this.#rule && this.#lastId === FIRST_ID) this.#command("network.addIntercept", { phases: ["beforeRequestSent"] });
    } else if (this.#routed.has(params?.request)) {
      const headers = this.#routed.get(params.request);
      if (method === "network.continueRequest" && headers) params.headers = headers;
      this.#routed.delete(params.request);
    }
  }

  /**
   * @param {unknown} data a message from Firefox
   * @returns {unknown} what Playwright is to get in its place; undefined for nothing
   */
  receiving(data) {
    if (this.#lastId === FIRST_ID) return data;
    const message = JSON.parse(String(data));
    if (message.id >= FIRST_ID) {
      this.#intercept ??= message.result?.intercept;
      return undefined;
    }
    const { params } = message;
    if (message.method !== "network.beforeRequestSent" || !params.intercepts?.includes(this.#intercept)) return data;
    const { request } = params.request;
    const headers = this.#headersOf(params.request, params.redirectCount);
    if (params.intercepts.length > 1) {
      this.#routed.set(request, headers);
      return data;
    }
    this.#command("network.continueRequest", { request, headers });
    return JSON.stringify({ ...message, params: { ...params, isBlocked: false, intercepts: undefined } });
  }
}

module.exports = OwnHeaders;
