// What a worker is in the middle of.
'use strict';

/**
 * @type {{attempt?: import('./attempt.cjs').Attempt, inspection?: Promise<unknown>}}
 * An inspection is a look at a page that the test's next call has to wait for.
 */
module.exports = {};
