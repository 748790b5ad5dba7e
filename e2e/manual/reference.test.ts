// The reference pages are written from the code. When one of these tests fails, run `npm run reference`.
import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { TECHNOLOGIES } from '@inquest/catalogue';
import { SETTINGS } from '@inquest/runtime';

const ROOT = join(__dirname, '../..');
/** Everything after this line of a page is generated. */
const MARK = '<!-- `npm run reference` writes the rest of this page. -->\n';

function expectCurrent(name, generated) {
  const page = join(ROOT, 'docs', name);
  const [prose] = readFileSync(page, 'utf8').split(MARK);
  const fresh = `${prose}${MARK}\n${generated}\n`;
  if (process.env.WRITE_PAGES) writeFileSync(page, fresh);
  expect(readFileSync(page, 'utf8')).toBe(fresh);
}

function table(header, rows) {
  return [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

function causesOf({ causes }) {
  const listed = [...new Set(causes.map(({ code }) => code))].map((code) => {
    const ways = causes.filter((cause) => cause.code === code);
    return `\`${code}\`${ways.every(({ weak }) => weak) ? '†' : ''}: ${ways[0].title.en}`;
  });
  return listed.join('<br>') || 'none of its own';
}

async function help(...command) {
  const main = join(ROOT, 'dist/infra/src/cli/main.js');
  const { stdout } = await promisify(execFile)(process.execPath, [main, ...command, '--help']);
  return stdout.trim();
}

it('lists every technology and its causes', () => {
  expect(TECHNOLOGIES.filter(({ reportedBy }) => !reportedBy)).toEqual([]);
  const rows = TECHNOLOGIES.map((each) => [each.title, each.reportedBy, each.entity.kind, causesOf(each)]);
  expectCurrent('technologies.md', table(['technology', 'read from', 'kind', 'causes'], rows));
});

it('describes every setting, with its default', () => {
  expect(Object.keys(SETTINGS).filter((name) => !SETTINGS[name].description)).toEqual([]);
  const rows = Object.entries(SETTINGS).map(([name, schema]) => {
    const { data } = schema.safeParse(undefined);
    return [`\`${name}\``, data === undefined ? '' : `\`${data}\``, schema.description];
  });
  expectCurrent('settings.md', table(['setting', 'default', 'meaning'], rows));
});

it('gives the usage of every command', async () => {
  const commands = [...(await help()).matchAll(/^ {2}(\S+) +(.+)$/gm)];
  expect(commands.map(([, name]) => name)).toContain('backtest');
  const rows = commands.map(([, name, does]) => [`[\`${name}\`](#${name})`, does]);
  const sections = await Promise.all(
    commands.map(async ([, name]) => `## ${name}\n\n\`\`\`text\n${await help(name)}\n\`\`\``),
  );
  expectCurrent('commands.md', [table(['command', 'purpose'], rows), ...sections].join('\n\n'));
});
