// Keeps Playwright's default reporter from printing the failures that retrial's summary is about to print.
'use strict';

/**
 * Whether the reporter is one that nobody chose. One from the config is a pair of a name and options.
 * @param {import('playwright/types/testReporter').FullConfig} config
 */
function hasDefaultReporter({ reporter }) {
  return reporter.length === 1 && reporter[0].length === 1 && !process.argv.some(arg => /^--reporter(=|$)/.test(arg));
}

/**
 * Drops what the reporter writes from its `epilogue` method: the failures and the totals. Its progress and the
 * suite's own output stay. Playwright has no setting for this, and gives one reporter no access to another.
 * @param {import('playwright/types/testReporter').FullConfig} config
 */
function silenceIfDefault(config) {
  if (!hasDefaultReporter(config)) return;
  process.stdout.write = new Proxy(process.stdout.write, {
    apply: (write, self, args) => /Reporter\w*\.epilogue /.test(new Error().stack ?? '') || Reflect.apply(write, self, args),
  });
}

module.exports = { silenceIfDefault };
