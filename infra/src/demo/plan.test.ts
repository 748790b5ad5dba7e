import { SetupError } from '@inquest/programs';
import { planDemo } from './plan';

const without = (missing) => async (program) => {
  if (missing.test(program.title)) throw new SetupError(`${program.title} was not found.`);
  return `/bin/${program.commands[0]}`;
};

let told;
beforeEach(() => (told = jest.spyOn(console, 'error').mockImplementation(() => undefined)));
afterEach(() => told.mockRestore());

it('locks the database with no proxy before the shop, where HAProxy cannot be installed', async () => {
  expect(await planDemo(undefined, without(/HAProxy/))).toEqual({
    breakage: { target: 'orders-db', fault: 'lock' },
    extras: { storeExporter: '/bin/prometheus-postgres-exporter' },
  });
  expect(told).toHaveBeenCalledWith(expect.stringContaining('no proxy'));
});

it('breaks a service where nothing can watch the database', async () => {
  expect(await planDemo(undefined, without(/exporter/))).toEqual({
    breakage: { target: 'payment', fault: 'cpu' },
    extras: { haproxy: '/bin/haproxy' },
  });
});

it('refuses a fault of the database that nothing could see', async () => {
  await expect(planDemo({ target: 'orders-db', fault: 'down' }, without(/exporter/))).rejects.toThrow('was not found');
});
