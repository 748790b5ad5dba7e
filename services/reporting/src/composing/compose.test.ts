import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { WithheldCases } from '@inquest/db';
import { cardOf } from '../delivery/card';
import { compose } from './compose';

const at = '2026-03-10T14:00:00.000Z';
const both = (text) => ({ en: text, zh: text });
const evidence = (number, kind, fields = {}) => ({
  id: `e${number}`,
  number,
  kind,
  status: 'ok',
  stepId: null,
  title: `title ${number}`,
  excerpt: '',
  ...fields,
});
const step = (id, fields = {}) => ({
  id,
  number: 1,
  kind: 'tool',
  origin: 'plan',
  tool: 'survey',
  connectionName: 'Metrics',
  status: 'ok',
  arguments: {},
  startedAt: at,
  ...fields,
});
const billing = { kind: 'service', name: 'billing', labels: {} };

function factsWith({ text = 'billing latency rose', ...changes } = {}) {
  return {
    language: 'en',
    title: 'Slow · web',
    alert: { labels: { alertname: 'Slow' }, annotations: { summary: text }, startsAt: at },
    relatedAlertCount: 0,
    query: null,
    window: { from: at, to: at },
    failure: null,
    gapEvidenceIds: [],
    analysis: {
      verdict: 'root_cause',
      onset: at,
      suspects: [
        {
          ...billing,
          confidence: 0.9,
          fault: 'latency',
          reason: both(text),
          path: ['billing', 'web'],
          findingIds: ['e4'],
          reasonFindingIds: ['e4'],
        },
      ],
      ruledOut: [],
      findings: [{ id: 'e4', kind: 'metric', entity: billing, signal: 'latency', text: both(text), since: at }],
      changes: [],
      gaps: [],
      signals: ['metrics'],
    },
    steps: [step('s1')],
    evidence: [
      evidence(1, 'alert'),
      evidence(2, 'document', { status: 'empty' }),
      evidence(3, 'result', { stepId: 's1' }),
      evidence(4, 'finding', { stepId: 's1', query: text }),
    ],
    runbook: null,
    retrievalNote: null,
    similarCases: [],
    actions: [],
    ...changes,
  };
}
const textOf = (report, kind) =>
  report.sections
    .find((section) => section.kind === kind)
    ?.claims.map((claim) => claim.text)
    .join('\n');

it('names the cause, cites its finding, and says what it did not have', () => {
  const report = compose(factsWith());
  expect(report.headline).toBe('billing is slow');
  expect(report.markdown).toMatch(/^# billing is slow\n\nbilling latency rose \[E4\]\n\n\*\*Next:\*\* Look at/);
  expect(report.markdown).toContain('\n[E4]: #evidence-e4\n');
  expect(textOf(report, 'runbook')).toContain('No runbook matched');
  expect(textOf(report, 'unchecked')).toBe('The analysis had no logs or traces to go on.');
});

it('reports a source that fails twice in the same words once, citing both calls', () => {
  const failed = [5, 6].map((number) =>
    evidence(number, 'result', { status: 'failed', title: 'Logs', excerpt: 'refused' }),
  );
  const { sections } = compose(
    factsWith({ evidence: [...factsWith().evidence, ...failed], gapEvidenceIds: ['e5', 'e6'] }),
  );
  expect(sections[0].claims).toMatchObject([{ text: 'Logs failed: refused', evidenceIds: ['e5', 'e6'] }]);
});

it('does not call a lead the cause when the analysis is inconclusive', () => {
  const facts = factsWith();
  const report = compose({ ...facts, analysis: { ...facts.analysis, verdict: 'inconclusive' } });
  expect(report.markdown).not.toMatch(/likely cause/i);
  expect(textOf(report, 'verdict')).toMatch(/^Best lead, unconfirmed: billing/);
  expect(textOf(report, 'next_steps')).toMatch(/^To settle it: /);
});

describe('with no cause', () => {
  const reportOf = (changes, more) =>
    compose(
      factsWith({ analysis: { ...factsWith().analysis, verdict: 'inconclusive', suspects: [], ...changes }, ...more }),
    );
  const condition = { state: 'healthy', name: 'web' };

  it('calls a service healthy only if every source answered', () => {
    expect(reportOf({ condition }).headline).toBe('web looks healthy in this window');
    expect(reportOf({ condition }, { gapEvidenceIds: ['e3'] }).headline).toBe('Not enough evidence to name a cause');
  });

  it('says once that it had no telemetry', () => {
    expect(textOf(reportOf({ signals: [], gaps: [both('There were none.')] }), 'unchecked')).toBe('There were none.');
  });
});

it('does not advise reading logs that it has read', () => {
  const { analysis } = factsWith();
  const suspects = [{ ...analysis.suspects[0], fault: 'errors' }];
  const stepWith = (signals) =>
    textOf(compose(factsWith({ analysis: { ...analysis, suspects, signals } })), 'next_steps');
  expect(stepWith(['metrics'])).toMatch(/^Read the error logs/);
  expect(stepWith(['metrics', 'logs'])).toMatch(/^Repeat a failing request/);
});

it('lists similar incidents so that one can be withheld from a reader', () => {
  const past = (title) => ({ title, state: 'confirmed', occurrences: 1, lastSeenAt: at });
  const markdownWith = (...titles) => compose(factsWith({ similarCases: titles.map(past) })).markdown;
  const withheld = new WithheldCases([0], 'Similar past incidents');
  expect(withheld.fromMarkdown(markdownWith('Private', 'Shared'))).toBe(markdownWith('Shared'));
  expect(withheld.fromMarkdown(markdownWith('Private'))).toBe(markdownWith());
});

it('escapes nothing that reads as plain text', () => {
  const text = '57.3% of http_requests fail, so a * b > 5 | c < 2';
  expect(compose(factsWith({ text })).markdown).toContain(`\n${text} [E4]`);
});

describe('beside a named cause', () => {
  const { analysis, evidence: known } = factsWith();
  const [cause] = analysis.suspects;
  const search = { kind: 'service', name: 'search', labels: {} };
  const earlier = '2026-03-10T13:58:00.000Z';
  const finding = (id, entity, since) => ({ id, kind: 'metric', entity, text: both(`${entity.name} ${id}`), since });
  const reportOf = (changes, more) =>
    compose(
      factsWith({
        evidence: [
          ...known,
          evidence(5, 'finding', { title: 'Metrics' }),
          evidence(6, 'finding', { title: 'Metrics' }),
        ],
        analysis: {
          ...analysis,
          findings: [...analysis.findings, finding('e5', billing, earlier), finding('e6', search, at)],
          ...changes,
        },
        ...more,
      }),
    );

  it('cites for the onset the sign that began then', () => {
    const { markdown } = reportOf({ onset: earlier, suspects: [{ ...cause, findingIds: ['e4', 'e5'] }] });
    expect(markdown).toContain('The trouble began. [E5]');
  });

  it("keeps the cause's own change in the timeline, however many followed", () => {
    const change = (service, time) => ({ service, time, kind: 'deploy', description: 'v2' });
    const changes = [change('billing', earlier), ...Array(12).fill(change('search', at))];
    expect(textOf(reportOf({ changes }), 'timeline')).toMatch(/^billing, deploy/);
  });

  it('lists as evidence neither a stray finding nor one that the verdict has told', () => {
    expect(textOf(reportOf({ suspects: [{ ...cause, findingIds: ['e4', 'e5'] }] }), 'evidence')).toBe('billing e5');
  });

  it("puts a model's disagreement on the card, but not its evidence under the engine's cause", () => {
    const rival = { ...cause, ...search, namedByModel: true, reason: both('It is full.'), findingIds: ['e6'] };
    const report = reportOf({ suspects: [cause, rival] });
    const { sections } = cardOf({
      language: 'en',
      incident: { status: 'open', level: 'critical', startedAt: new Date(at) },
      diagnostic: { status: 'succeeded', verdict: 'root_cause' },
      report,
    });
    expect(sections[0].lines[2]).toBe('The model disagrees, and names the service search.');
    expect(sections.map(({ title }) => title)).not.toContain('Evidence');
    expect(sections.at(-1).lines).toEqual([
      expect.stringMatching(/high confidence\. Data was read from .* to 14:00:00 UTC/),
    ]);
    expect(textOf(report, 'verdict')).not.toContain('Less likely');
    expect(report.markdown).toContain('- E6: Metrics');
  });

  it('gives the mechanism, no lead without weight, and first what was not examined', () => {
    const report = reportOf({
      suspects: [
        { ...cause, confidence: 0.6, title: both('is blocked by a lock') },
        { ...cause, ...search, confidence: 0.004 },
      ],
      unexamined: [both('Redis was not examined.')],
    });
    const { sections } = cardOf({
      language: 'en',
      incident: { status: 'open', level: 'critical', startedAt: new Date(at) },
      diagnostic: { status: 'succeeded', verdict: 'root_cause' },
      report,
    });
    expect(report.sections[0].claims[0].text).toBe('Redis was not examined.');
    expect(sections[0].lines.slice(0, 2)).toEqual([
      'Redis was not examined.',
      'Likely cause: billing is blocked by a lock',
    ]);
    const faint = reportOf({ verdict: 'inconclusive', suspects: [{ ...cause, confidence: 0.004 }] });
    expect(textOf(report, 'verdict') + textOf(faint, 'verdict')).not.toMatch(/Less likely|lead/);
  });

  it('says in the headline when only the model names it', () => {
    expect(reportOf({ suspects: [{ ...cause, namedByModel: true }] }).headline).toMatch(/\(named by the model\)$/);
  });

  it('rules nothing out once the run has failed', () => {
    const ruledOut = [{ ...search, reason: both('billing accounts for it'), findingIds: [] }];
    expect(textOf(reportOf({ ruledOut }, { failure: { kind: 'broken', message: '' } }), 'ruled_out')).toBeUndefined();
  });
});

it('heads a partial report with each kind of failure in its own words', () => {
  const failed = (number, kind) => evidence(number, kind, { status: 'failed', excerpt: `error ${number}` });
  const report = compose(
    factsWith({
      analysis: null,
      evidence: [failed(1, 'document'), failed(2, 'discovery'), failed(3, 'result')],
      gapEvidenceIds: ['e1', 'e2', 'e3'],
    }),
  );
  expect(report.sections[0].claims.map((claim) => claim.text)).toEqual([
    'The runbook search failed: error 1',
    'Tool discovery failed: error 2',
    'title 3 failed: error 3',
  ]);
  expect(report.markdown).not.toContain('No runbook matched');
});

it('words as done only an approved call that succeeded', () => {
  const steps = [
    step('s1', { tool: 'restart' }),
    step('s2', { tool: 'scale', status: 'failed', error: 'Outcome unknown.' }),
    step('s3', { tool: 'drain', status: 'failed' }),
  ];
  const actions = ['s1', 's2'].map((stepId) => ({ stepId, approvedByName: 'Admin' }));
  expect(textOf(compose(factsWith({ steps, actions })), 'actions')).toBe(
    'Done, approved by Admin: Metrics: restart.\nApproved by Admin, but not known to be done: Metrics: scale. Outcome unknown.',
  );
});

it("writes in the workspace's language", () => {
  expect(compose(factsWith({ language: 'zh' })).markdown).toMatch(/^# billing 响应变慢[^]*## 摘要/);
});

it('gives the same report whichever step finished first', () => {
  const facts = factsWith();
  expect(compose({ ...facts, evidence: facts.evidence.toReversed() })).toEqual(compose(facts));
});

it('keeps any text from becoming markup', () => {
  const markdown = new MarkdownIt({ html: true });
  const shape = (text) => markdown.render(compose(factsWith({ text })).markdown).match(/<[^>]*>/g);
  const piece = fc.constantFrom(
    '![x](http://example.com)',
    '<img>',
    '`',
    '```',
    '\n',
    '\n# ',
    '*',
    '_',
    '- ',
    '1. ',
    '\\',
    '&lt;',
    '~~',
    '[',
    '](',
    '---',
    '> ',
    '>',
    '|',
    '<',
    '2.',
    'word',
    ' ',
  );
  const expected = shape('word');
  fc.assert(
    fc.property(fc.array(piece, { minLength: 1 }), (pieces) => {
      expect(shape(`${pieces.join('')}x`)).toEqual(expected);
    }),
    { seed: 3, numRuns: 300 },
  );
});
