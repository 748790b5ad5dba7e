import { graphOf } from './graph';

const calls = (...pairs) =>
  pairs.map((pair) => ({ from: pair.split('>')[0], to: pair.split('>')[1], relation: 'calls' }));
const task = {
  verdict: 'root_cause',
  service: 'web',
  suspects: [{ name: 'db', confidence: 0.9, path: ['db', 'api', 'web'], findingIds: ['slow-db'] }],
  analysis: {
    edges: calls('far>farther', 'web>cdn', 'web>api', 'api>db', 'web>db', 'cdn>far', 'db>db'),
    ruledOut: [],
    findings: [],
  },
};

it('always draws the whole path, and marks only its own edges', () => {
  const { nodes, edges, hidden } = graphOf(task, 1);
  expect(nodes).toEqual([
    { name: 'db', role: 'cause', opens: 'slow-db' },
    { name: 'api', role: 'path' },
    { name: 'web', role: 'symptom' },
  ]);
  expect(edges.filter(({ onPath }) => onPath)).toMatchObject(calls('web>api', 'api>db'));
  expect(hidden).toBe(3);
});

it('fills the room that is left with the nearest services', () => {
  expect(graphOf(task, 5).nodes.map(({ name }) => name)).toEqual(['db', 'api', 'web', 'cdn', 'far']);
});

it('marks no cause and no path when the verdict is inconclusive', () => {
  const { nodes, edges } = graphOf({ ...task, verdict: 'inconclusive' }, 10);
  expect(nodes.find(({ name }) => name === 'db').role).toBe('suspect');
  expect(edges.some(({ onPath }) => onPath)).toBe(false);
});

it("knows an entity's kind from what was found on it, or else from its edges", () => {
  const edges = [{ from: 'lb', to: 'web', relation: 'routes_to' }, ...calls('web>api', 'api>db')];
  const suspects = [{ ...task.suspects[0], kind: 'database' }];
  const { nodes } = graphOf({ ...task, suspects, analysis: { ...task.analysis, edges } }, 10);
  expect(nodes.map(({ name, kind }) => `${name} ${kind}`)).toEqual([
    'db database',
    'api undefined',
    'web undefined',
    'lb proxy',
  ]);
});
