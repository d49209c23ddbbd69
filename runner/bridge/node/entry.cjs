// What PW_TEST_REPORTER names.
'use strict';
module.exports = require('./preload.cjs').load('reporter.cjs');
