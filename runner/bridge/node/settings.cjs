// What retrial wrote beside the scripts for this run.
'use strict';
const fs = require('node:fs');
const path = require('node:path');

/**
 * @type {{
 *   maxBody: number, folder: string, port: number, token: string, home: string, core: string,
 *   heal: boolean, healAfter: number, video: boolean, skipFirstPicture: boolean, keepAll: boolean, experiment: boolean, frozenAfter: number, renderTime: number, cutSockets: string,
 *   chromium: string, headedChromium: string, firefox: string, ffmpeg: string,
 * }}
 */
module.exports = { ...JSON.parse(fs.readFileSync(path.join(__dirname, 'settings.json'), 'utf8')), folder: __dirname };
