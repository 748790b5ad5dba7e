import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';

const SOURCE = join(__dirname, '..');
const SPOKEN = new Set(['label', 'title', 'aria-label', 'description', 'hint', 'alt']);
/** Two plain words in a row make a phrase. A single one may be a name, such as Prometheus. */
const PHRASE = /\b[A-Za-z][a-z]+ [a-z]{2,}\b/;

const isText = (node) => ts.isStringLiteralLike(node) || ts.isTemplateExpression(node);
const isUnder = (node, language) =>
  ts.findAncestor(node, (parent) => ts.isPropertyAssignment(parent) && parent.name.getText() === language);

/** The type check finds a missing key. This finds text that bypasses `defineText`, and English pasted as Chinese. */
function untranslated(name, code) {
  const found = [];
  const visit = (node) => {
    const bare = ts.isJsxText(node) && /[A-Za-z]{2} [a-z]/.test(node.text);
    const attribute =
      ts.isStringLiteral(node) && ts.isJsxAttribute(node.parent) && SPOKEN.has(node.parent.name.getText());
    const pasted = isText(node) && isUnder(node, 'zh') && !/\p{Script=Han}/u.test(node.getText());
    if (bare || ((attribute || pasted) && PHRASE.test(node.getText()))) found.push(`${name}: ${node.getText().trim()}`);
    ts.forEachChild(node, visit);
  };
  visit(ts.createSourceFile(name, code, ts.ScriptTarget.Latest, true));
  return found;
}

it('tells untranslated text from translated', () => {
  const code = `const t = { zh: { a: 'Try again', b: '重试', c: 'Slack' } }; <p title="No rules yet">Add a rule {t.a}</p>`;
  expect(untranslated('x.tsx', code)).toEqual([`x.tsx: 'Try again'`, 'x.tsx: "No rules yet"', 'x.tsx: Add a rule']);
});

it('has every phrase of the console in Chinese too', () => {
  const files = readdirSync(SOURCE, { recursive: true }).filter((name) => /(?<!\.test)\.tsx?$/.test(name));
  expect(files.flatMap((name) => untranslated(name, readFileSync(join(SOURCE, name), 'utf8')))).toEqual([]);
});
