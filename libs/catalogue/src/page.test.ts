import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { TECHNOLOGIES } from './index';

const PAGE = join(__dirname, '../../../docs/technologies.md');
/** The rest of the page, after this heading, is generated. */
const HEADING = '## What is recognised\n';

function rowOf({ title, reportedBy, entity, causes }) {
  const listed = [...new Set(causes.map(({ code }) => code))].map((code) => {
    const ways = causes.filter((cause) => cause.code === code);
    return `\`${code}\`${ways.every(({ weak }) => weak) ? '†' : ''}: ${ways[0].title.en}`;
  });
  return `| ${title} | ${reportedBy} | ${entity.kind} | ${listed.join('<br>') || 'none of its own'} |\n`;
}

it('lists every technology and cause in the docs; `npm run technologies-page` writes the list', () => {
  const [prose] = readFileSync(PAGE, 'utf8').split(HEADING);
  const table = `| technology | read from | kind | causes |\n| --- | --- | --- | --- |\n${TECHNOLOGIES.map(rowOf).join('')}`;
  const fresh = `${prose}${HEADING}\n${table}`;
  if (process.env.WRITE_PAGE) writeFileSync(PAGE, fresh);
  expect(readFileSync(PAGE, 'utf8')).toBe(fresh);
  expect(TECHNOLOGIES.filter(({ reportedBy }) => !reportedBy)).toEqual([]);
});
