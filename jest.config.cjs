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
  testTimeout: 90_000,
  maxWorkers: 2,
};
