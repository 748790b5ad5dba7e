import fc from 'fast-check';
import { applyEvents, draftOf } from './apply-events';

const EMPTY = { task: { status: 'queued', lastSequence: 0 }, steps: [], evidence: [], messages: [] };
const number = fc.integer({ min: 1, max: 6 });
const anyEvent = fc.oneof(
  fc
    .tuple(number, fc.constantFrom('running', 'ok', 'failed'))
    .map(([n, status]) => ({ type: 'tool.call', step: { id: `s${n}`, number: n, status } })),
  number.map((n) => ({ type: 'reference.source', evidence: { id: `e${n}`, number: n } })),
  fc.constantFrom('running', 'awaiting_approval').map((status) => ({ type: 'task.status', status })),
);
const numbered = (events) => events.map((event, index) => ({ sequence: index + 1, event }));
const at = (chain, lastSequence) => ({ ...chain, task: { ...chain.task, lastSequence } });

it('gives the same page wherever a reload falls, even when the stored rows are ahead of their counter', () => {
  fc.assert(
    fc.property(fc.array(anyEvent, { maxLength: 30 }), fc.nat(30), fc.nat(5), (list, cut, ahead) => {
      const events = numbered(list);
      const stored = at(applyEvents(EMPTY, events.slice(0, cut + ahead)), cut);
      expect(at(applyEvents(stored, events), 0)).toEqual(applyEvents(EMPTY, events));
    }),
    { seed: 1 },
  );
});

it('does not show a diagnosis as finished before its report is read', () => {
  const events = numbered(['running', 'succeeded'].map((status) => ({ type: 'task.status', status })));
  expect(applyEvents(EMPTY, events).task.status).toBe('running');
});

it('does not reopen a finished diagnosis for a follow-up', () => {
  const finished = { ...EMPTY, task: { status: 'succeeded', lastSequence: 0 } };
  expect(applyEvents(finished, numbered([{ type: 'task.status', status: 'running' }])).task.status).toBe('succeeded');
});

it("drafts a reply from the deltas of its own run's latest call to the model", () => {
  const delta = (text, runId = 'reply') => ({ type: 'delta', text, runId });
  const call = (status) => ({ type: 'tool.call', runId: 'reply', step: { kind: 'model', status } });
  const events = numbered([
    delta('earlier', 'first'),
    delta('wrong'),
    call('running'),
    delta('mend'),
    delta('ed'),
    call('ok'),
  ]);
  expect(draftOf(events, 'reply')).toBe('mended');
  expect(draftOf(events, 'next')).toBe('');
});
