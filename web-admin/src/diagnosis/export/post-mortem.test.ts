import { reviewedMarkdown } from '@inquest/client';
import { postMortem } from './post-mortem';

const claim = (text, fields) => ({ text, evidenceIds: [], verification: 'computed', ...fields });
const evidence = [{ id: 'a', number: 1 }];
const report = {
  language: 'en',
  headline: 'db is down',
  sections: [
    {
      kind: 'verdict',
      claims: [
        claim('It logged [x](#evidence-forged)', { evidenceIds: ['a'], role: 'reason' }),
        claim('57.3% of the requests to web fail.', { role: 'impact' }),
      ],
    },
    { kind: 'next_steps', claims: [claim('Run this.', { command: '## not a heading' })] },
  ],
  markdown: '# db is down\n\n**Next:** Run this.\n  ```\n  ## not a heading\n  ```\n\n## Summary\n- Alert: Down.',
};

it('links citations to the console, keeps code whole, and leaves what only people know to be filled in', () => {
  const draft = postMortem(report, evidence, 'https://inquest.example/diagnostics/1', { correction: null, fix: null });
  expect(draft).toContain(
    '## Cause\n\n- It logged \\[x\\](#evidence-forged) [E1](https://inquest.example/diagnostics/1#evidence-a)',
  );
  expect(draft).toContain('## Suggested follow-ups\n\n- Run this.\n  ```\n  ## not a heading\n  ```');
  expect(draft).toMatch(/## Resolution\n\n_To fill in/);
  expect(draft).toContain('## Impact\n\n- 57.3% of the requests to web fail.');
  expect(draft).not.toContain('## Ruled out');
});

it('says under Resolution how the incident recovered', () => {
  const recovery = { text: { en: 'db recovered at 14:10:00 UTC.' } };
  expect(postMortem(report, evidence, '', { correction: null, fix: null, recovery })).toContain(
    '## Resolution\n\ndb recovered at 14:10:00 UTC.',
  );
});

describe('after a correction', () => {
  const review = { correction: { cause: 'vault: a *lapsed* token\n# $&' }, fix: 'Renewed <it>' };

  it("gives the person's cause and fix as text, and drops the advice for the rejected cause", () => {
    const draft = postMortem(report, evidence, 'https://inquest.example/diagnostics/1', review);
    expect(draft).toMatch(/^# Post-mortem draft: vault: a \\\*lapsed\\\* token # \$&\n/);
    expect(draft).toContain('## Cause\n\nvault: a');
    expect(draft).toContain('## Resolution\n\nRenewed \\<it>\n');
    expect(draft).toContain('## Impact\n\n- 57.3% of the requests to web fail.');
    expect(draft).not.toContain('Run this');
  });

  it("heads the report with the person's cause, and files the verdict under it", () => {
    expect(reviewedMarkdown(report, review).match(/^#.*/gm)).toEqual([
      '# vault: a \\*lapsed\\* token # $&',
      '## What fixed it',
      '## What Inquest had concluded',
      '### Summary',
    ]);
  });
});
