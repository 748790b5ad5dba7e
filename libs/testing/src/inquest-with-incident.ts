import { startSlowBilling, type RecordedIncident } from './incident';
import { startScriptedModel, type ScriptedModel } from './scripted-model';
import { startInquest, type TestInquest } from './test-inquest';

export interface InquestWithIncident extends RecordedIncident {
  inquest: TestInquest;
  client: TestInquest['client'];
  /** It is running, but has not been added to Inquest. */
  model: ScriptedModel;
  stop(): Promise<unknown>;
}

/** Starts Inquest, with the Prometheus of `startSlowBilling` as its connection "Metrics". */
export async function startInquestWithIncident(): Promise<InquestWithIncident> {
  const [inquest, incident, model] = await Promise.all([startInquest(), startSlowBilling(), startScriptedModel()]);
  const { client } = inquest;
  await client.createConnection({ name: 'Metrics', kind: 'prometheus', url: incident.prometheus.url });
  const stop = (): Promise<unknown> => Promise.all([inquest.stop(), incident.prometheus.stop(), model.stop()]);
  return { ...incident, inquest, client, model, stop };
}
