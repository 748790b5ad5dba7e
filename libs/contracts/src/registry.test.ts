import * as contracts from '.';

const { httpOperations, SERVICES } = contracts;
const repeated = (names) => names.filter((name, index) => names.indexOf(name) !== index);

it.each(['Operations', 'Jobs', 'Errors'])('has no name that the %s of two services share', (kind) => {
  expect(repeated(SERVICES.flatMap((service) => Object.keys(contracts[`${service}${kind}`])))).toEqual([]);
});

it('gives each route to one operation', () => {
  expect(repeated(httpOperations().map(({ route }) => route.replace(/\{\w+\}/g, '{}')))).toEqual([]);
});

it("has each of a route's parameters in its input", () => {
  const missing = httpOperations().flatMap(({ name, path, input }) =>
    [...path.matchAll(/\{(\w+)\}/g)]
      .filter(([, field]) => !(field in input.shape))
      .map(([, field]) => `${name}.${field}`),
  );
  expect(missing).toEqual([]);
});
