import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '@inquest/db';

export const { version: VERSION } = JSON.parse(readFileSync(join(packageRoot(), 'package.json'), 'utf8')) as {
  version: string;
};
