const swcOptions = require('./infra/build/swc-options.cjs');
const { paths } = require('./tsconfig.base.json').compilerOptions;

module.exports = {
  roots: ['gateway', 'services', 'libs', 'infra', 'web-admin', 'e2e', 'prisma'].map((folder) => `<rootDir>/${folder}`),
  testMatch: ['**/*.test.ts'],
  transform: { '\\.ts$': ['@swc/jest', swcOptions] },
  moduleNameMapper: Object.fromEntries(
    Object.entries(paths).map(([alias, [path]]) => [`^${alias}$`, `<rootDir>/${path}`]),
  ),
  testTimeout: 90_000,
  maxWorkers: 2,
};
