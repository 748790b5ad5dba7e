import { momentsOf } from './moments';

const alert = (alertname, service, minute) => ({
  labels: { alertname, service },
  startsAt: `2026-03-10T14:0${minute}:00Z`,
});

it("shows an incident's other alerts in order, a line for each name, and its own alert once", () => {
  const own = alert('Slow', 'web', 3);
  const chain = { task: { alert: own, suspects: [] }, toolAudits: [], evidence: [] };
  const words = { alertFired: (name) => name, alertResolved: String, alertsFired: (name, n) => `${n} ${name}` };
  const others = [own, alert('Full', 'db', 5), ...['a', 'b', 'c', 'd'].map((name, n) => alert('Errors', name, 4 - n))];
  expect(momentsOf(chain, others, words).map(({ text }) => text)).toEqual([
    '4 Errors · a, b, c, …',
    'Slow',
    'Full · db',
  ]);
});
