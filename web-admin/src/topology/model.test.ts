import { graphOf, neighbourhoodOf, nodesOf, referenceTo, search } from './model';

const entity = (id, name = id, rest = {}) => ({
  id,
  name,
  kind: 'service',
  layer: 'service',
  labels: {},
  aliases: [],
  ...rest,
});
const edge = (fromId, toId, origin = 'labels') => ({ fromId, toId, relation: 'calls', origin });

it('keeps what a service depends on in sight, however many call it', () => {
  const callers = Array.from({ length: 500 }, (_, index) => `caller${index}`);
  const nodes = nodesOf({
    entities: ['auth', 'users', ...callers].map((id) => entity(id)),
    edges: [...callers.map((id) => edge(id, 'auth')), edge('auth', 'users')],
  });
  const near = neighbourhoodOf(nodes.get('auth'), 4).map(({ id }) => id);
  expect(near).toEqual(['auth', 'users', 'caller0', 'caller1']);
  expect(neighbourhoodOf(nodes.get('caller7'), 20).map(({ id }) => id)).toEqual(['caller7', 'auth', 'users']);
  expect(
    search([...nodes.values()], 'CALLER49')
      .map(({ id }) => id)
      .slice(0, 2),
  ).toEqual(['caller49', 'caller490']);
});

it('tells namesakes apart, in the drawing and in a declaration', () => {
  const inPlace = (namespace) => entity(namespace, 'db', { labels: { namespace } });
  const nodes = nodesOf({
    entities: [entity('web', 'web', { labels: { namespace: 'prod' } }), inPlace('prod'), inPlace('test')],
    edges: [edge('web', 'prod')],
  });
  expect(graphOf([...nodes.values()]).edges).toMatchObject([{ from: 'web', to: 'db (prod)' }]);
  expect(['web', 'test'].map((id) => referenceTo(nodes.get(id)))).toEqual([
    { name: 'web' },
    { name: 'db', namespace: 'test' },
  ]);
});
