// This process's connection to retrial: one JSON message a line, in both directions.
'use strict';
const net = require('node:net');
const readline = require('node:readline');
const settings = require('./settings.cjs');

/** @typedef {(method: string, argument: unknown) => Promise<unknown>} Serve */

const MAX_BACKLOG = 8 << 20;

/** @type {net.Socket | undefined} */
let socket;
/** @type {Map<number, {resolve: (reply: any) => void, serve?: Serve}>} */
const questions = new Map();
let asked = 0;

/**
 * Opens a connection.
 * @param {(message: any) => void} onMessage
 * @param {() => void} onLost
 */
function connect(onMessage, onLost) {
  const opened = net.connect({ host: '127.0.0.1', port: settings.port, noDelay: true });
  opened.write(settings.token + '\n');
  opened.on('error', () => {}).on('close', onLost);
  readline.createInterface({ input: opened }).on('error', () => {}).on('line', line => {
    let message;
    try {
      message = JSON.parse(line);
    } catch {
      return; // the last line of a retrial that was killed
    }
    onMessage(message);
  });
  return opened;
}

/** @param {object} message */
function send(message) {
  socket ??= connect(receive, () => questions.forEach(question => question.resolve({}))).unref();
  if (!socket.destroyed) socket.write(JSON.stringify(message) + '\n');
}

/** @param {{ask: number, method?: string, argument?: unknown}} message */
function receive(message) {
  const question = questions.get(message.ask);
  if (!message.method) {
    questions.delete(message.ask);
    question?.resolve(message);
    return;
  }
  question?.serve?.(message.method, message.argument).then(
    result => send({ type: 'answer', ask: message.ask, result }),
    error => send({ type: 'answer', ask: message.ask, error: String(error?.message ?? error) }));
}

/**
 * Asks for a decision. Until it comes, retrial may call the page's engine through serve.
 * @param {object} message
 * @param {Serve} [serve]
 * @returns {Promise<any>} an empty object when retrial is gone
 */
function ask(message, serve) {
  if (socket?.destroyed) return Promise.resolve({});
  return new Promise(resolve => {
    questions.set(++asked, { resolve, serve });
    send({ ...message, ask: asked });
  });
}

/** Reports whether so much is unsent that what can be spared should be. */
function congested() {
  return (socket?.writableLength ?? 0) > MAX_BACKLOG;
}

/**
 * Reports that a private part of Playwright is not as expected.
 * @param {string} hook
 */
function missing(hook) {
  send({ type: 'missing', hook });
}

/**
 * Runs some of our own work inside a call of Playwright's, which must go on whatever happens.
 * @template T
 * @param {() => T} work
 * @returns {T | undefined}
 */
function safely(work) {
  try {
    return work();
  } catch (error) {
    report(error);
    return undefined;
  }
}

/** @param {any} error a fault of these scripts */
function report(error) {
  send({ type: 'fault', text: String(error?.stack ?? error) });
}

module.exports = { connect, send, ask, congested, missing, safely, report };
