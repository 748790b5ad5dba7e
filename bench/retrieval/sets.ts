import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { AlertInput } from '@inquest/contracts';

export interface Page {
  /** What a question's `expected` calls it, whatever name it is uploaded under. */
  key: string;
  name: string;
  content: string;
}

export interface Trial {
  mode: 'named' | 'renamed' | 'question';
  alert?: AlertInput;
  query?: string;
  /** Null when no runbook fits. */
  expected: string | null;
}

/** One knowledge base, with what is asked of it. */
export interface Base {
  pages: Page[];
  trials: Trial[];
}

export const readTrials = (path: string): Trial[] =>
  readFileSync(path, 'utf8')
    .split('\n')
    .filter((line) => line.trim())
    .map((line) => JSON.parse(line) as Trial);

/** Reads a folder that holds `docs/`, `queries.jsonl` and `unmatched.jsonl`. */
export function readSet(folder: string): Base {
  const docs = join(folder, 'docs');
  const keys = readdirSync(docs, { recursive: true, encoding: 'utf8' })
    .filter((path) => basename(path).endsWith('.md'))
    .sort();
  return {
    pages: keys.map((key) => ({ key, name: key, content: readFileSync(join(docs, key), 'utf8') })),
    trials: ['queries.jsonl', 'unmatched.jsonl'].flatMap((file) => readTrials(join(folder, file))),
  };
}
