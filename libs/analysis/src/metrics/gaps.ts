import { groupBy, itemAt } from '../collections';
import { countUpTo } from '../statistics';
import type { Signal } from './signals';

const SIDE = /client|server/gi;

/**
 * Where both ends time the same call, what the client waits beyond the server's own time is lost between them. That
 * tells a slow network from a slow server, and stands out where the server's time is large and unsteady.
 */
export function networkGaps(signals: Signal[]): Signal[] {
  const calls = signals.filter(({ client, role }) => client && role.category === 'latency');
  const pairs = groupBy(
    calls,
    ({ group, series }) => `${series.name.replace(SIDE, '') + group.slice(group.indexOf('\0'))}\0${series.labels.pod}`,
  );
  return [...pairs.values()].flatMap((pair): Signal[] => {
    const outer = pair.find(({ attribution }) => attribution === 'call');
    const inner = pair.find(({ attribution }) => attribution === 'served');
    if (!outer || !inner) return [];
    const times: number[] = [];
    const values: number[] = [];
    outer.times.forEach((time, index) => {
      const match = countUpTo(inner.times, time) - 1;
      if (inner.times[match] !== time) return;
      times.push(time);
      values.push(Math.max(0, itemAt(outer.values, index) - itemAt(inner.values, match)));
    });
    const series = { ...outer.series, name: `${outer.series.name} − ${inner.series.name}` };
    return times.length
      ? [{ ...outer, series, times, values, attribution: 'network', group: `${outer.group}\0gap` }]
      : [];
  });
}
