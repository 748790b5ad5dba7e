import type { Entity } from '@inquest/contracts';
import type { Anomaly } from '../anomaly';
import { getOrThrow, groupBy, highest } from '../collections';
import type { Graph } from '../topology/graph';

/** A caller that waits this many times longer than the server slowed down is losing time in between. */
const LOST_ON_THE_WAY = 1.4;

const isOfACall = ({ attribution }: Anomaly): boolean => attribution === 'call' || attribution === 'network';

/**
 * A slow or failed call may be the fault of either end. The server is blamed unless the client is the common factor:
 * its other calls are bad too or it is short of CPU, and no other client sees the server go wrong.
 */
export function blameAnEnd(anomalies: Anomaly[], graph: Graph): Anomaly[] {
  const byEntity = groupBy(anomalies, ({ entity }) => entity);
  const certainty = (entity: Entity, test: (anomaly: Anomaly) => boolean): number =>
    highest(byEntity.get(entity) ?? [], (anomaly) => (test(anomaly) ? anomaly.certainty : 0));

  const isLostOnTheWay = ({ attribution, entity, excess = 0 }: Anomaly): boolean => {
    const served = highest(getOrThrow(byEntity, entity), (other) =>
      other.category === 'latency' && other.attribution === 'served' ? (other.excess ?? Infinity) : 0,
    );
    return attribution === 'network' || (attribution === 'call' && served > 0 && excess > LOST_ON_THE_WAY * served);
  };

  return anomalies.flatMap((call) => {
    const { client, entity: server, category } = call;
    if (!client || !isOfACall(call) || category === 'traffic') return [call];
    const isAsBad = (other: Anomaly): boolean =>
      other.category === category && (other.excess ?? Infinity) >= (call.excess ?? 0) / 3;

    const others = [...graph.calleesOf(client)].filter((callee) => callee !== server);
    const bad = others.map((callee) =>
      certainty(callee, (other) => isAsBad(other) && isOfACall(other) && other.client === client),
    );
    const outward = bad.reduce((sum, value) => sum + value, 0) / Math.max(2, others.length);
    const inward = category === 'latency' ? certainty(client, (other) => isAsBad(other) && isLostOnTheWay(other)) : 0;
    const starved = certainty(client, (other) => other.category === 'cpu' && other.severity > 0.5);
    const confirmed = certainty(server, (other) =>
      isAsBad(other)
        ? other.attribution !== 'outbound' && (!isOfACall(other) || other.client !== client)
        : other.attribution === 'own' && other.severity > 0.5,
    );

    const clientShare =
      Math.min(1, Math.max((1.5 + 2 * starved) * outward, inward, others.length ? 0 : starved)) * (1 - confirmed);
    const onServer = { ...call, certainty: call.certainty * (1 - clientShare) };
    const onClient: Anomaly = {
      ...call,
      entity: client,
      client: undefined,
      pod: undefined,
      attribution: 'own',
      certainty: call.certainty * clientShare,
    };
    return clientShare > 0 ? [onServer, onClient] : [call];
  });
}
