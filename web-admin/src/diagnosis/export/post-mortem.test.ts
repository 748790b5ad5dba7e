import { postMortem } from './post-mortem';

const report = {
  language: 'en',
  sections: [
    { kind: 'verdict', title: 'Verdict' },
    { kind: 'next_steps', title: 'Suggested next steps' },
  ],
  markdown: [
    '# Likely cause: db',
    '## Verdict',
    '- It logged \\[x\\](#evidence-forged) [E1](#evidence-a)',
    '## Suggested next steps',
    '- Run this.\n  ```\n  ## not a heading\n  ```',
  ].join('\n\n'),
};

it('links citations to the console, keeps code whole, and leaves what only people know to be filled in', () => {
  const draft = postMortem(report, 'https://inquest.example/diagnostics/1');
  expect(draft).toContain(
    '## Cause\n\n- It logged \\[x\\](#evidence-forged) [E1](https://inquest.example/diagnostics/1#evidence-a)',
  );
  expect(draft).toContain('## Suggested follow-ups\n\n- Run this.\n  ```\n  ## not a heading\n  ```');
  expect(draft).toMatch(/## Resolution\n\n_To fill in/);
  expect(draft).not.toContain('## Ruled out');
});
