import { hostOf } from '@inquest/catalogue';
import { escapeRegex } from '@inquest/quoting';
import { duration, matches, oneOf, selector } from '../../promql/selector';
import { about, asWritten, type Recipe } from './clues';

const MAX_HOSTS = 20;

export const targetDown: Recipe<'targetDown'> = {
  kind: 'targetDown',
  reads: ({ metric }) => metric === 'up',
  hint: /(target|instance|exporter|host|job).*(down|missing|absent)/i,
  pointers: /^(job|instance)$/,
  async queries(clues) {
    const { source, grid } = clues;
    // The whole job, though the alert may name one instance: the question is whether the others are down too.
    const job = [...about(clues, 'job', 'namespace', 'service'), ...asWritten(clues, 'job', 'namespace', 'service')];
    const up = selector('up', job);

    const down = await source.api.instant(`min_over_time(${up}[${duration(grid.end - grid.start)}]) == 0`, grid.end);
    const some = (values: (string | undefined)[]): string[] =>
      [...new Set(values.filter((value) => value !== undefined))].slice(0, MAX_HOSTS);
    const hosts = some(down.map(({ labels }) => labels.instance && hostOf(labels.instance)));
    if (!hosts.length) return { up };
    const sameHost = matches('instance', `(${hosts.map(escapeRegex).join('|')})(:[0-9]+)?`);
    const nodes = some(down.map(({ labels }) => labels.node));
    const ways = [sameHost, ...(nodes.length ? [oneOf('node', nodes)] : [])];
    const pods = some(down.map(({ labels }) => labels.pod));
    const placed = selector('kube_pod_info', [...about(clues, 'namespace'), oneOf('pod', pods)]);
    const ready = selector('kube_node_status_condition', [...source.scope, 'condition="Ready"', 'status="true"']);
    const on = [...source.conventions.namesOf('cluster'), 'node'].join(',');
    return {
      up,
      neighbours: ways.map((way) => selector('up', [...source.scope, way])).join(' or '),
      ...(pods.length && { nodes: `max by (${on},pod) (${placed}) * on (${on}) group_left max by (${on}) (${ready})` }),
    };
  },
};
