import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { startInquest } from '@inquest/testing';
import { grade } from '../lab/grade';
import type { KindOfSet, Outcome } from './outcome';
import { diagnose } from './stacks';

interface Truth {
  name: string;
  aliases?: string[];
  words: string;
  /** This is false if the API shows no trace of the fault. The right answer is then no verdict. */
  visible: boolean;
}

const readJson = <Content>(...path: string[]): Content => JSON.parse(readFileSync(join(...path), 'utf8')) as Content;

/** Beside the sets is a program that serves one case as a Kubernetes API, and prints its address. */
const serverOf = (folder: string): string => join(folder, '..', 'serve.mjs');

/** Recorded clusters, each asked one vague question through the API of a running Inquest. */
export const clusters: KindOfSet = {
  isIn: (folder) => existsSync(join(folder, 'cases.json')) && existsSync(serverOf(folder)),

  async score(folder, { only, reports }) {
    const set = basename(folder);
    const cases = Object.entries(readJson<Record<string, Truth>>(folder, 'cases.json')).filter(([id]) =>
      id.includes(only),
    );
    if (cases.length === 0) return [];
    if (reports) mkdirSync(join(reports, set), { recursive: true });

    const outcomes: Outcome[] = [];
    const inquest = await startInquest();
    try {
      for (const [id, { name, aliases = [], words, visible }] of cases) {
        const { question } = readJson<{ question: string }>(folder, id, 'case.json');
        const server = spawn(process.execPath, [serverOf(folder), join(folder, id)], {
          stdio: ['ignore', 'pipe', 'inherit'],
        });
        const url = String(await once(server.stdout, 'data')).trim();
        const diagnostic = await diagnose(inquest.client, { kind: 'kubernetes', url }, { query: question }).finally(
          () => server.kill(),
        );
        if (reports) writeFileSync(join(reports, set, `${id}.md`), diagnostic.report?.markdown ?? '');
        outcomes.push({
          set,
          id,
          grade: grade({ names: visible ? [name, ...aliases] : [], words }, diagnostic),
          knowsMechanism: true,
          confidence: diagnostic.suspects[0]?.confidence ?? 0,
          said: diagnostic.headline ?? '',
        });
      }
    } finally {
      await inquest.stop();
    }
    return outcomes;
  },
};
