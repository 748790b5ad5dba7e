import fc from 'fast-check';
import { htmlToMarkdown } from './html';

it('keeps the headings, lists, tables, links and code of a page, and drops its furniture', () => {
  const page = `<title>Wiki</title><nav><a href="/">Home</a></nav><h2>Disk<br>full</h2><p>See <a href="https://example.com/a">the <b>graph</b></a>
    of <code>free_bytes</code> &amp; more.<p># not a heading<ol><li><p>One<li>Two</ol>
    <table><tr><th>Tier<th>Owner<tr><td><p>a|b<td>storage</table><pre><code class="language-promql">\nup\n  == 0</code></pre>`;
  expect(htmlToMarkdown(page).split('\n\n')).toEqual([
    '## Disk full',
    'See [the **graph**](https://example.com/a) of `free_bytes` & more.',
    '\\# not a heading',
    '1. One\n2. Two',
    '| Tier | Owner |\n| --- | --- |\n| a\\|b | storage |',
    '```promql\nup\n  == 0\n```',
  ]);
});

it('loses no visible word, however the tags are nested', () => {
  const tag = fc.tuple(
    fc.constantFrom('<', '</'),
    fc.constantFrom(...'p div h1 ul ol li table tr td pre code a br b'.split(' ')),
  );
  fc.assert(
    fc.property(fc.array(tag, { maxLength: 30 }), (tags) => {
      const markdown = htmlToMarkdown(tags.map(([bracket, name], at) => `${bracket}${name}>w${at}.`).join(''));
      expect((markdown.match(/w\d+/g) ?? []).sort()).toEqual(tags.map((_, at) => `w${at}`).sort());
    }),
    { seed: 1, numRuns: 2000 },
  );
});

it('refuses nesting past its limit', () =>
  expect(() => htmlToMarkdown('<div>'.repeat(513))).toThrow('more than 512 deep'));
