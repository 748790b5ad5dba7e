import { reviewedMarkdown } from '@inquest/client';
import { postMortem } from './post-mortem';

const report = {
  language: 'en',
  headline: 'Likely cause: db',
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
  const draft = postMortem(report, 'https://inquest.example/diagnostics/1', { correction: null, fix: null });
  expect(draft).toContain(
    '## Cause\n\n- It logged \\[x\\](#evidence-forged) [E1](https://inquest.example/diagnostics/1#evidence-a)',
  );
  expect(draft).toContain('## Suggested follow-ups\n\n- Run this.\n  ```\n  ## not a heading\n  ```');
  expect(draft).toMatch(/## Resolution\n\n_To fill in/);
  expect(draft).not.toContain('## Ruled out');
});

describe('after a correction', () => {
  const review = { correction: { cause: 'vault: a *lapsed* token\n# $&' }, fix: 'Renewed <it>' };

  it("gives the person's cause and fix as text, and drops the advice for the rejected cause", () => {
    const draft = postMortem(report, 'https://inquest.example/diagnostics/1', review);
    expect(draft).toMatch(/^# Post-mortem draft: vault: a \\\*lapsed\\\* token # \$&\n/);
    expect(draft).toContain('## Cause\n\nvault: a');
    expect(draft).toContain('## Resolution\n\nRenewed \\<it\\>\n');
    expect(draft).not.toContain('Run this');
  });

  it("heads the report with the person's cause, and files the verdict under it", () => {
    expect(reviewedMarkdown(report, review).match(/^#.*/gm)).toEqual([
      '# vault: a \\*lapsed\\* token # $&',
      '## What fixed it',
      '## What Inquest had concluded',
      '### Verdict',
      '### Suggested next steps',
    ]);
  });
});
