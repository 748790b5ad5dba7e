import fc from 'fast-check';
import { chunksOf } from './chunks';
import { outline } from './outline';
import { topicsOf } from './topics';

const topics = (markdown, name = 'README.md') => topicsOf(name, outline(markdown));
const chunks = (markdown) => topics(markdown).flatMap(({ sections }) => chunksOf(sections));

it('starts a chunk at each heading, but leaves no heading alone', () => {
  expect(chunks('# Title\n\n## Meaning\n\nOne.\n\n## Impact\n\nTwo.')).toEqual([
    '# Title\n\n## Meaning\n\nOne.',
    '## Impact\n\nTwo.',
  ]);
});

it('loses no word, and never cuts a code block or a table', () => {
  const count = fc.integer({ min: 1, max: 300 });
  const block = fc.oneof(
    count.map((n) => ({ text: 'some words. '.repeat(n).trim() })),
    count.map((n) => ({ text: '磁盘已满𠀀'.repeat(n * 3) })),
    count.map((n) => ({ text: `\`\`\`\n${'# no heading\n\n'.repeat(n)}\`\`\``, whole: true })),
    count.map((n) => ({ text: `| a | b |\n|-|-|${'\n| cell | cell |'.repeat(n)}`, whole: true })),
    fc
      .tuple(fc.integer({ min: 1, max: 4 }), fc.constantFrom('Impact', 'DiskAlmostFull', 'Some subject'))
      .map(([level, title]) => ({ text: `${'#'.repeat(level)} ${title}` })),
  );
  const characters = (text) => [...text.replace(/\s/g, '')].sort().join('');
  fc.assert(
    fc.property(fc.array(block, { maxLength: 10 }), (blocks) => {
      const markdown = blocks.map(({ text }) => text).join('\n\n');
      const cut = chunks(markdown);
      expect(characters(cut.join(' '))).toBe(characters(markdown));
      expect(cut.every((chunk) => chunk.isWellFormed())).toBe(true);
      for (const { text } of blocks.filter(({ whole }) => whole))
        expect(cut.some((chunk) => chunk.includes(text))).toBe(true);
    }),
    { seed: 1, numRuns: 60 },
  );
});

it("gives each alert on a page a topic, and keeps a runbook's parts with it", () => {
  const page =
    '# Mail\n\n## Alerts\n\n### MailQueueGrowing\n\n#### Diagnosis\n\n##### Ask PostgreSQL\n\n### Bounces are up\n\n#### Impact\n\n<!--\n### MailHiddenAlert\n-->';
  expect(topics(page, 'teams/post/README.md').map(({ titles, sections }) => [titles, sections.length])).toEqual([
    [['Mail', 'post'], 2],
    [['MailQueueGrowing'], 3],
    [['Bounces are up'], 2],
  ]);
});

it('cuts a text with no headings into topics of bounded length', () => {
  const text = 'Some words. '.repeat(20_000).trim();
  const cut = topics(text).map(({ sections }) => chunksOf(sections).join(' '));
  expect(Math.max(...cut.map(({ length }) => length))).toBeLessThan(35_000);
  expect(cut.join(' ').split(/\s+/)).toEqual(text.split(' '));
});
