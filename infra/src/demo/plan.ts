import { catalogue, exporterOf, requireProgram, SetupError, type Program } from '@inquest/programs';
import { STORE, type Breakage } from './shop/layout';
import type { Extras } from './shop/shop';

export interface Plan {
  breakage: Breakage;
  extras: Extras;
}

/** Decides what to break, given the programs that this machine has or can install. */
export async function planDemo(asked: Breakage | undefined, install = requireProgram): Promise<Plan> {
  const optional = (program: Program, without: string): Promise<string | undefined> =>
    install(program).catch((error: unknown) => {
      if (!(error instanceof SetupError)) throw error;
      console.error(`${error.message}\n${without}\n`);
      return undefined;
    });

  const exporter = exporterOf('postgres');
  const storeExporter = await (asked?.target === STORE
    ? install(exporter)
    : optional(exporter, `The demo goes on with nothing to watch ${STORE}, so it breaks a service.`));
  const haproxy = await optional(catalogue.haproxy, 'The demo goes on with no proxy.');
  const usual: Breakage = storeExporter ? { target: STORE, fault: 'lock' } : { target: 'payment', fault: 'cpu' };
  return { breakage: asked ?? usual, extras: { haproxy, storeExporter } };
}
