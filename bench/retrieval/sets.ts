import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { AlertInput } from '@inquest/contracts';

export interface RunbookPage {
  /** What a question's `expected` calls it, whatever name it is uploaded under. */
  key: string;
  name: string;
  content: string;
}

export interface Trial {
  mode: 'named' | 'renamed' | 'reworded' | 'question';
  alert?: AlertInput;
  query?: string;
  /** Null when no runbook fits. */
  expected: string | null;
}

/** One knowledge base, with what is asked of it. */
export interface Base {
  pages: RunbookPage[];
  trials: Trial[];
}

const FILLER = /^(the|has|have|are|for|and|than|been)$/i;

export const readTrials = (path: string): Trial[] =>
  readFileSync(path, 'utf8')
    .split('\n')
    .filter((line) => line.trim())
    .map((line) => JSON.parse(line) as Trial);

/** The alert as another team might name it: by the first four words of its summary, which no runbook is called. */
function reworded({ alert, expected }: Trial): Trial[] {
  if (!alert) return [];
  const { summary, message, title, description } = alert.annotations;
  const words = (summary ?? message ?? title ?? description ?? '').match(/[a-z]{3,}/gi) ?? [];
  const name = words
    .filter((word) => !FILLER.test(word))
    .slice(0, 4)
    .map((word) => word.charAt(0).toUpperCase() + word.slice(1).toLowerCase());
  const labels = { ...alert.labels, alertname: `${name.join('')}Alarm` };
  return [{ mode: 'reworded', alert: { ...alert, labels }, expected }];
}

/** Reads a folder that holds `docs/`, `queries.jsonl` and `unmatched.jsonl`. */
export function readSet(folder: string): Base {
  const docs = join(folder, 'docs');
  const keys = readdirSync(docs, { recursive: true, encoding: 'utf8' })
    .filter((path) => basename(path).endsWith('.md'))
    .sort();
  const trials = ['queries.jsonl', 'unmatched.jsonl'].flatMap((file) => readTrials(join(folder, file)));
  return {
    pages: keys.map((key) => ({ key, name: key, content: readFileSync(join(docs, key), 'utf8') })),
    trials: [...trials, ...trials.filter(({ mode }) => mode === 'renamed').flatMap(reworded)],
  };
}
