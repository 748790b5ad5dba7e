const { join } = require('node:path');
const stores = require('./stores.cjs');

const ONLY_FOR_THE_LAB = ['caddy', 'go', 'mongodb'];

/** The workers inherit these settings, and so does every Node or Go program that a test starts. */
function spareTheCpu() {
  const preload = JSON.stringify(join(__dirname, 'short-lived.cjs'));
  process.env.NODE_OPTIONS = `--require ${preload} --max-semi-space-size=64 ${process.env.NODE_OPTIONS ?? ''}`;
  process.env.GOGC ??= '400';
}

module.exports = async ({ testPathPatterns }) => {
  // A whole run installs every program first, so that no download counts against a test's time limit.
  if (!testPathPatterns.isSet()) {
    const { requireProgram } = require(join(__dirname, '../../dist/libs/programs/src'));
    const { programs } = require(join(__dirname, '../../dist/libs/testing/src/programs'));
    // The test that needs a missing program fails, saying what to do; the others still run.
    for (const [name, program] of Object.entries(programs)) {
      if (!ONLY_FOR_THE_LAB.includes(name)) await requireProgram(program).catch(() => undefined);
    }
  }
  await stores.start();
  spareTheCpu();
};
