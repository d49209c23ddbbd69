// Tells the words of a locator that its author wrote from those that the test worked out as it ran.
'use strict';
const fs = require('node:fs');
const settings = require('./settings.cjs');

const WORD = /[\p{L}\p{N}]+/gu;
const STRING = /'(?:[^'\\]|\\.)*'/g;
const FILE_IN_STACK = /(?:\(|at )(?:file:\/\/)?((?:\/|[A-Za-z]:\\).*?):\d+:\d+\)?$/gm;
const MAX_SOURCE_BYTES = 2_000_000;

/** The words of the suite's own files that have been read, and those that Playwright adds to a selector. */
const written = new Set(['css', 'xpath', 'text', 'internal', 'true', 'false']);
/** @type {Set<string>} */
const filesRead = new Set();

/** @param {string} file */
function read(file) {
  if (filesRead.has(file) || /[\\/]node_modules[\\/]/.test(file) || file.startsWith(settings.folder)) return;
  filesRead.add(file);
  if ((fs.statSync(file, { throwIfNoEntry: false })?.size ?? Infinity) > MAX_SOURCE_BYTES) return;
  for (const [word] of fs.readFileSync(file, 'utf8').toLowerCase().matchAll(WORD)) written.add(word);
}

/**
 * Returns each run of words in a locator's strings that none of the files read so far has.
 * @param {string} locator
 */
function unwritten(locator) {
  return [...locator.matchAll(STRING)].flatMap(([text]) => {
    /** @type {{start: number, end: number}[]} */
    const runs = [];
    let inRun = false;
    for (const { 0: word, index } of text.matchAll(WORD)) {
      const isNew = !written.has(word.toLowerCase());
      if (isNew && inRun) runs[runs.length - 1].end = index + word.length;
      else if (isNew) runs.push({ start: index, end: index + word.length });
      inRun = isNew;
    }
    return runs.map(({ start, end }) => text.slice(start, end));
  });
}

/**
 * Returns the texts of a locator that are in none of the suite's files, such as the name of a record that it made.
 * @param {string} locator as Playwright prints it
 * @param {string} testFile
 * @param {(Error | undefined)[]} origins where it was made and used. Reading a stack is slow, so that comes last
 */
function computedTexts(locator, testFile, origins) {
  read(testFile);
  if (!unwritten(locator).length) return [];
  Object.keys(require.cache).forEach(read);
  for (const origin of origins) for (const [, file] of (origin?.stack ?? '').matchAll(FILE_IN_STACK)) read(file);
  return unwritten(locator);
}

module.exports = { computedTexts };
