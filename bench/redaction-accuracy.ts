// What the redactor hides in real documents, and what it misses when secrets are planted in them:
// `npm run bench -- redaction-accuracy FOLDER...`. It reads every Markdown file below each folder.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { redact } from '@inquest/redaction';
import { SHAPES } from './redaction/shapes';

const SECRET = 'Zq7xKp2mVw9Rt4Ln';
const NAMES_A_SECRET = /password|secret|token|credential|api.?key|密码|密钥/i;
const DOCUMENTS_PER_SHAPE = 20;

const documents = process.argv.slice(2).flatMap((folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && entry.name.endsWith('.md'))
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8').split('\n')),
);
if (!documents.length) throw new Error('Name a folder of Markdown files.');

const changed = new Set(
  documents.flatMap((lines) => {
    const written = new Set(lines);
    return redact(lines.join('\n'))
      .split('\n')
      .filter((line) => !written.has(line));
  }),
);
console.log('Lines that were changed. Any that held no secret is a false hit.');
for (const line of changed) console.log(`  ${line.trim().slice(0, 200)}`);

/** Each shape is planted in the middle of several documents, and counts as missed if it shows in any. */
const missed = SHAPES.filter((shape, at) =>
  Array.from({ length: DOCUMENTS_PER_SHAPE }).some((_, turn) => {
    const lines = documents[(at * DOCUMENTS_PER_SHAPE + turn) % documents.length] ?? [];
    return redact(lines.toSpliced(lines.length >> 1, 0, shape.replace('§', SECRET)).join('\n')).includes(SECRET);
  }),
);
console.log('Shapes that were missed.');
for (const shape of missed) console.log(`  ${JSON.stringify(shape)}`);

console.table({
  documents: documents.length,
  'different lines that name a secret': new Set(documents.flat().filter((line) => NAMES_A_SECRET.test(line))).size,
  'different lines changed': changed.size,
  shapes: SHAPES.length,
  missed: missed.length,
});
