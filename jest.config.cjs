const swcOptions = require('./infra/build/swc-options.cjs');
const { paths } = require('./tsconfig.base.json').compilerOptions;

module.exports = {
  roots: ['gateway', 'services', 'libs', 'infra', 'web-admin', 'e2e', 'prisma', 'bench'].map(
    (folder) => `<rootDir>/${folder}`,
  ),
  testMatch: ['**/*.test.ts'],
  transform: { '\\.ts$': ['@swc/jest', swcOptions] },
  moduleNameMapper: Object.fromEntries(
    Object.entries(paths).map(([alias, [path]]) => [`^${alias}$`, `<rootDir>/${path}`]),
  ),
  globalSetup: '<rootDir>/infra/test-run/setup.cjs',
  globalTeardown: '<rootDir>/infra/test-run/teardown.cjs',
  reporters: ['default', '<rootDir>/infra/test-run/closing-line.cjs'],
  testSequencer: '<rootDir>/infra/test-run/sequencer.cjs',
  // In Jest's sandbox every use of a global goes through a proxy, which is slow in a loop. These become plain variables.
  // A module that declares one of these names cannot load, and the LogQL parser declares `Number` and `String`.
  sandboxInjectedGlobals: ['Array', 'Infinity', 'JSON', 'Map', 'Math', 'Object', 'Set'],
  // Each suite leaves about 30 MB behind in its worker, and collecting a large heap slows the suites that follow.
  workerIdleMemoryLimit: '500MB',
  testTimeout: 90_000,
  // A suite waits for nearly half of its time, so it takes four workers to keep two cores busy.
  maxWorkers: 4,
};
