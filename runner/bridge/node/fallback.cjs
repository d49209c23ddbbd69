// Stands in the system's browser and ffmpeg where Playwright's own were never downloaded.
'use strict';
const fs = require('node:fs');
const path = require('node:path');
const link = require('./link.cjs');
const secrets = require('./secrets.cjs');
const settings = require('./settings.cjs');

/** @typedef {import('./calls.cjs').Call} Call */

/**
 * Carries out a call that may start a browser or a context.
 * @param {Call} call
 * @returns {Promise<any> | undefined} undefined when there is nothing to do around it
 */
function open(call) {
  secrets.tellOptions(call.params);
  const local = !call.owner._connection.isRemote?.();
  const params = local && call.params.recordVideo ? withFFmpeg(call.params) : call.params;
  if (call.method.startsWith('launch')) return launch(call, params);
  return params === call.params ? undefined : call.send(params);
}

/**
 * @param {Call} call
 * @param {any} params
 */
async function launch(call, params) {
  try {
    return await call.send(params);
  } catch (/** @type {any} */ error) {
    const name = call.owner.name();
    const own = !params.executablePath && (!params.channel || params.channel === 'chromium');
    const system = own && /Executable doesn't exist/.test(error?.message) && systemBrowser(name, params);
    if (!system) throw error;
    const browser = await call.send({ ...params, ...system }).catch(() => Promise.reject(error));
    notice(`Playwright's own ${name} is not installed, so the tests use ${system.executablePath}`);
    return browser;
  }
}

/**
 * @param {string} name
 * @param {any} params
 */
function systemBrowser(name, params) {
  // The headless shell has no window and no extensions.
  const chromium = params.headless === false || params.channel ? settings.headedChromium : settings.chromium;
  if (name === 'chromium' && chromium) return { executablePath: chromium, channel: undefined };
  if (name === 'firefox' && settings.firefox) return { executablePath: settings.firefox, channel: 'moz-firefox' };
  return undefined;
}

/** @param {any} params of a context that is to be recorded */
function withFFmpeg(params) {
  const ffmpeg = registry()?.findExecutable('ffmpeg');
  if (!ffmpeg) link.missing('ffmpeg');
  if (!ffmpeg || fs.existsSync(ffmpeg.executablePath() ?? '')) return params;
  if (!settings.ffmpeg) {
    notice('neither Playwright nor the system has an ffmpeg, so Playwright\'s own videos are off');
    return { ...params, recordVideo: undefined };
  }
  ffmpeg.executablePath = ffmpeg.executablePathOrDie = () => settings.ffmpeg;
  notice(`Playwright's own ffmpeg is not installed, so its videos are made with ${settings.ffmpeg}`);
  return params;
}

/** Returns Playwright's list of the programs that it downloads. */
function registry() {
  const [bundle, single] = ['coreBundle.js', 'server/registry/index.js'].map(name => path.join(settings.core, 'lib', name));
  if (fs.existsSync(bundle)) return require(bundle).registry?.registry;
  return fs.existsSync(single) ? require(single).registry : undefined;
}

/** @param {string} text */
function notice(text) {
  link.send({ type: 'notice', text });
}

module.exports = { open };
