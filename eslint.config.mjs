import js from '@eslint/js';
import nx from '@nx/eslint-plugin';
import hooks from 'eslint-plugin-react-hooks';
import globals from 'globals';
import ts from 'typescript-eslint';

const LIBS = ['contracts', 'pure', 'lib'];
const MAY_IMPORT = {
  contracts: [],
  pure: ['contracts', 'pure'],
  client: ['contracts'],
  lib: LIBS,
  service: [...LIBS, 'client'],
  web: ['contracts', 'client', 'pure'],
  testing: [...LIBS, 'client', 'testing'],
  host: [...LIBS, 'client', 'service'],
  outside: [...LIBS, 'client', 'service', 'host', 'testing'],
};
const SERVER_PACKAGES = ['@nestjs/*', '@prisma/*', 'pg', 'ioredis', 'bullmq', 'undici'];

const boundaries = (options) => ({
  '@nx/enforce-module-boundaries': [
    'error',
    {
      checkDynamicDependenciesExceptions: ['@inquest/*'],
      depConstraints: Object.entries(MAY_IMPORT).map(([sourceTag, onlyDependOnLibsWithTags]) => ({
        sourceTag,
        onlyDependOnLibsWithTags,
        ...(['contracts', 'pure', 'client', 'web'].includes(sourceTag) && { bannedExternalImports: SERVER_PACKAGES }),
      })),
      ignoredCircularDependencies: [['testing', '*']],
      ...options,
    },
  ],
});

export default ts.config(
  { ignores: ['dist', '.nx', '.inquest', '**/generated'] },
  js.configs.recommended,
  ts.configs.strict,
  {
    plugins: { '@nx': nx },
    languageOptions: { globals: globals.node },
    rules: {
      'no-restricted-properties': [
        'error',
        {
          object: 'AbortSignal',
          property: 'any',
          message: 'It leaks on Node 20. Use `following` from @inquest/egress.',
        },
      ],
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      '@typescript-eslint/no-extraneous-class': ['error', { allowWithDecorator: true }],
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
      '@typescript-eslint/no-non-null-assertion': 'off',
    },
  },
  {
    files: ['**/*.ts', '**/*.tsx'],
    ignores: ['**/*.test.ts'],
    rules: {
      ...boundaries(),
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
    },
  },
  {
    files: ['**/*.{ts,tsx}'],
    ignores: ['**/*.test.{ts,tsx}'],
    rules: {
      '@typescript-eslint/no-non-null-assertion': 'error',
      'no-restricted-syntax': [
        'error',
        {
          selector: "VariableDeclarator[id.type='ArrayPattern'][init.type='ArrayExpression']",
          message: 'Declare one thing on a line.',
        },
        {
          selector: "AssignmentExpression[left.type='ArrayPattern'][right.type='ArrayExpression']",
          message: 'Assign one thing on a line.',
        },
        { selector: 'SpreadElement > ObjectExpression', message: 'Write these fields directly, without the spread.' },
      ],
    },
  },
  { files: ['**/*.test.ts'], rules: boundaries({ allow: ['@inquest/testing', '@inquest/client'] }) },
  { files: ['**/*.cjs'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  {
    files: ['web-admin/**/*.{ts,tsx}'],
    ...hooks.configs.flat.recommended,
    languageOptions: { globals: globals.browser },
  },
);
