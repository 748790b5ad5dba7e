const { writeSync } = require('node:fs');

/** Ends a run with one plain line for scripts to read. A file that could not even run counts as a failure. */
module.exports = class ClosingLine {
  onRunComplete(_contexts, { numPassedTests, numFailedTests, numRuntimeErrorTestSuites, numPendingTests }) {
    const skipped = numPendingTests > 0 ? `, ${numPendingTests} skipped` : '';
    const line = `${numPassedTests} passed, ${numFailedTests + numRuntimeErrorTestSuites} failed${skipped}\n`;
    // Jest prints its own summary after every reporter's, and mutes process.stdout when it forces an exit.
    process.once('exit', () => writeSync(1, line));
  }
};
