const { relative } = require('node:path');
const { default: Sequencer } = require('@jest/test-sequencer');

/** The longest suites, and those that are long for the size of their file. */
const LONG_SUITES = [
  'bench/accuracy/recordings.test.ts',
  'services/reporting/src/delivery/delivery.test.ts',
  'infra/src/cli/demo.test.ts',
  'e2e/processes.test.ts',
  'services/ingestion/src/intake/intake.test.ts',
  'e2e/routes/routes.test.ts',
  'services/tools/src/databases/databases.test.ts',
  'e2e/faults.test.ts',
  'e2e/console.test.ts',
  'services/tools/src/connectors/broken-replies.test.ts',
  'e2e/stores.test.ts',
  'e2e/feedback.test.ts',
  'e2e/channels.test.ts',
  'e2e/technologies/technologies.test.ts',
];

function placeOf(test) {
  const place = LONG_SUITES.indexOf(relative(test.context.config.rootDir, test.path));
  return place < 0 ? LONG_SUITES.length : place;
}

/**
 * Starts the long suites first, so that none runs alone at the end. In a new clone Jest knows no times and goes by the
 * size of a file, but some of the longest suites are the smallest files.
 */
module.exports = class LongFirst extends Sequencer {
  sort(tests) {
    return super.sort(tests).sort((a, b) => placeOf(a) - placeOf(b));
  }
};
