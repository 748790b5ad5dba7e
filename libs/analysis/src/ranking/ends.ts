import type { Entity } from '@inquest/contracts';
import type { Anomaly } from '../anomaly';
import { groupBy, highest } from '../collections';
import type { Graph } from '../topology/graph';

/** A caller that waits this many times longer than the server slowed down is losing time in between. */
const LOST_ON_THE_WAY = 1.4;

const isOfACall = ({ scope }: Anomaly): boolean => scope === 'call' || scope === 'network';

/**
 * A bad call, as its client sees it, may be the fault of either end. It is the server's unless the client is what the
 * bad calls have in common: its other calls are bad too, or it is starved, and no one else sees the server go wrong.
 */
export function blameAnEnd(anomalies: Anomaly[], graph: Graph): Anomaly[] {
  const byEntity = groupBy(anomalies, ({ entity }) => entity);
  const certainty = (entity: Entity, test: (anomaly: Anomaly) => boolean): number =>
    highest(byEntity.get(entity) ?? [], (anomaly) => (test(anomaly) ? anomaly.certainty : 0));

  const isLostOnTheWay = ({ scope, entity, excess = 0 }: Anomaly): boolean => {
    const served = highest(byEntity.get(entity)!, (other) =>
      other.family === 'latency' && other.scope === 'served' ? (other.excess ?? Infinity) : 0,
    );
    return scope === 'network' || (scope === 'call' && served > 0 && excess > LOST_ON_THE_WAY * served);
  };

  return anomalies.flatMap((call) => {
    const { client, entity: server, family } = call;
    if (!client || !isOfACall(call) || family === 'traffic') return [call];
    const isAsBad = (other: Anomaly): boolean =>
      other.family === family && (other.excess ?? Infinity) >= (call.excess ?? 0) / 3;

    const others = [...graph.calleesOf(client)].filter((callee) => callee !== server);
    const bad = others.map((callee) =>
      certainty(callee, (other) => isAsBad(other) && isOfACall(other) && other.client === client),
    );
    const outward = bad.reduce((sum, value) => sum + value, 0) / Math.max(2, others.length);
    const inward = family === 'latency' ? certainty(client, (other) => isAsBad(other) && isLostOnTheWay(other)) : 0;
    const starved = certainty(client, (other) => other.family === 'cpu' && other.severity > 0.5);
    const confirmed = certainty(server, (other) =>
      isAsBad(other)
        ? other.scope !== 'outbound' && (!isOfACall(other) || other.client !== client)
        : other.scope === 'own' && other.severity > 0.5,
    );

    const clientShare =
      Math.min(1, Math.max((1.5 + 2 * starved) * outward, inward, others.length ? 0 : starved)) * (1 - confirmed);
    const onServer = { ...call, certainty: call.certainty * (1 - clientShare) };
    const onClient: Anomaly = {
      ...call,
      entity: client,
      client: undefined,
      pod: undefined,
      scope: 'own',
      certainty: call.certainty * clientShare,
    };
    return clientShare > 0 ? [onServer, onClient] : [call];
  });
}
