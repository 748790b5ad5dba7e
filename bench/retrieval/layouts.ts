import { basename } from 'node:path';
import { required } from '@inquest/testing';
import type { Base, RunbookPage } from './sets';

const alertOf = ({ key }: RunbookPage): string => basename(key, '.md');
const wordsOf = (name: string): string[] => name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z\d]+/g) ?? [name];
const bodyOf = ({ content }: RunbookPage): string => content.replace(/^---\n.*?\n---\n/s, '').trim();
const withPages = (base: Base, change: (page: RunbookPage) => Partial<RunbookPage>): Base[] => [
  { ...base, pages: base.pages.map((page) => ({ ...page, ...change(page) })) },
];

const retitled = (page: RunbookPage, title: string): string =>
  title +
  bodyOf(page)
    .replace(/^# .*/m, '')
    .replace(new RegExp(`\`?${alertOf(page).replace(/\W/g, '.')}\`?`, 'gi'), '');

/** Pages of a dozen alerts each, with a table of contents, and neighbouring alerts on different pages. */
function longPages({ pages, trials }: Base): Base[] {
  const count = Math.ceil(pages.length / 12);
  const pageOf = new Map(pages.map(({ key }, at) => [key, `team-${at % count}`]));
  const merged = [...new Set(pageOf.values())].map((key) => {
    const parts = pages.filter((page) => pageOf.get(page.key) === key);
    const contents = parts.map((page) => `- [${alertOf(page)}](#${alertOf(page).toLowerCase()})`).join('\n');
    return {
      key,
      name: `${key}/README.md`,
      content: ['# Runbooks', contents, ...parts.map((page) => bodyOf(page).replace(/^#(?=#* )/gm, '##'))].join('\n\n'),
    };
  });
  return [
    {
      pages: merged,
      trials: trials.map((trial) => ({
        ...trial,
        expected: trial.expected && required(pageOf.get(trial.expected), 'the merged page'),
      })),
    },
  ];
}

/** Pages from one template, which differ only in a title and the rule's summary. */
function generated(base: Base): Base[] {
  const summaries = new Map(
    base.trials.map(({ expected, alert }) => [expected, alert?.annotations.summary ?? alert?.annotations.message]),
  );
  return withPages(base, (page) => ({
    content: [
      `# ${alertOf(page)}`,
      `## Meaning\n\nThis alert fires when its rule has been true for some minutes. ${summaries.get(page.key) ?? ''}`,
      '## Impact\n\nThe service may be degraded or down, and requests may fail or be slow.',
      '## Diagnosis\n\nLook for errors in the logs of the pod. Check the CPU, memory, disk and network of its node in Prometheus.',
      '## Mitigation\n\nRestart the failing instance, roll back the last configuration change, or add capacity.',
    ].join('\n\n'),
  }));
}

/** Bases of three unrelated runbooks, each asked about its own alerts and a share of those that have no runbook. */
function tiny({ pages, trials }: Base): Base[] {
  const count = Math.ceil(pages.length / 3);
  return Array.from({ length: count }, (_, number) => {
    const own = pages.filter((_page, at) => at % count === number);
    return {
      pages: own,
      trials: trials.filter(({ expected }, at) =>
        expected ? own.some(({ key }) => key === expected) : at % count === number,
      ),
    };
  });
}

/** The same runbooks and alerts, as other teams keep them. */
export const LAYOUTS: Record<string, (base: Base) => Base[]> = {
  'as published': (base) => [base],
  'all called README.md': (base) => withPages(base, () => ({ name: 'README.md' })),
  'long pages': longPages,
  'generated pages': generated,
  'bases of three': tiny,
  'titles in words': (base) =>
    withPages(base, (page) => ({
      name: 'README.md',
      content: retitled(page, `# Runbook: ${wordsOf(alertOf(page)).slice(1).join(' ').toLowerCase()}\n`),
    })),
  'no title or alert name': (base) => withPages(base, (page) => ({ name: 'README.md', content: retitled(page, '') })),
};
