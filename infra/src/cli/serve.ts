import { SERVICES, type Service } from '@inquest/contracts';
import { loadConfig } from '@inquest/runtime';
import { startServices } from '../host/start-services';

export async function run(args: string[]): Promise<number> {
  const services = args[0] === 'all' ? SERVICES : (args as Service[]);
  if (!services.length || services.some((service) => !SERVICES.includes(service))) {
    throw new Error(`Name the services to run: all, or any of ${SERVICES.join(', ')}.`);
  }
  const running = await startServices(loadConfig(process.env), services);
  console.log(`Inquest is ready: ${services.join(', ')}`);
  await new Promise((resolve) => process.once('SIGINT', resolve).once('SIGTERM', resolve));
  await running.stop();
  return 0;
}
