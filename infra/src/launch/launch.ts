import { SERVICES, type Service } from '@inquest/contracts';
import { requireFreePort, SetupError } from '@inquest/programs';
import { loadConfig, type Config } from '@inquest/runtime';
import type { RunningServices } from './start-services';
import { newSecret } from '../stores/data-folder';
import { needsDataFolder, openInstance, type InstanceOptions } from '../stores/instance';

export async function checkPort({ env: { INQUEST_HOST: host, INQUEST_PORT: port } }: Config): Promise<void> {
  await requireFreePort(port, host).catch(({ code }: NodeJS.ErrnoException) => {
    const advice: Record<string, string> = {
      EADDRINUSE: `Port ${port} is in use. Stop what listens there, or set INQUEST_PORT to a free port.`,
      EACCES: `This user may not listen on port ${port}. Set INQUEST_PORT to 1024 or above.`,
    };
    throw new SetupError(
      advice[code ?? ''] ?? `Cannot listen on ${host} (${code}). Set INQUEST_HOST to an address of this machine.`,
    );
  });
}

export async function launchServices(config: Config, services: readonly Service[]): Promise<RunningServices> {
  const { startServices } = await import('./start-services');
  return startServices(config, services);
}

export interface RunningInquest extends RunningServices {
  url: string;
  /** The address at which this machine reaches it directly, without any proxy. */
  localUrl: string;
  /** It is unset when the settings supply both stores and the secret key. */
  dataFolder?: string;
}

/** Starts Postgres and Redis unless the settings name them, and then every service in this process. */
export async function launchInquest(env: NodeJS.ProcessEnv, options?: InstanceOptions): Promise<RunningInquest> {
  // A wrong setting or a busy port should be known before anything is installed or created.
  const toBeSupplied = {
    DATABASE_URL: env.DATABASE_URL || 'postgres://embedded',
    REDIS_URL: env.REDIS_URL || 'redis://embedded',
    INQUEST_SECRET_KEY: env.INQUEST_SECRET_KEY || newSecret(),
  };
  await checkPort(loadConfig({ ...env, ...toBeSupplied }));

  const instance = await openInstance(env, options);
  try {
    const config = loadConfig(instance.env);
    const services = await launchServices(config, SERVICES);
    return {
      url: config.publicUrl,
      setupLink: services.setupLink,
      localUrl: loadConfig({ ...instance.env, INQUEST_PUBLIC_URL: '' }).publicUrl,
      dataFolder: needsDataFolder(env) ? instance.dataFolder : undefined,
      stop: () => services.stop().finally(instance.close),
    };
  } catch (error) {
    await instance.close();
    throw error;
  }
}
