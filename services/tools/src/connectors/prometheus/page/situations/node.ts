import { aggregate, duration, oneOf, selector } from '../../promql/selector';
import type { Clues, Queries } from './clues';

const MAX_NODES = 20;

/** Any alert at all may come from a dying node, so this is asked for each. With every node ready it costs one query. */
export async function nodeQueries({ source, grid }: Clues): Promise<Queries<'node'>> {
  const { api, conventions, scope } = source;
  if (!conventions.present(['condition']).length) return {};
  const span = duration(grid.end - grid.start);
  const conditions = (...matchers: string[]): string =>
    selector('kube_node_status_condition', [...scope, 'status="true"', ...matchers]);
  const failed = await api.instant(`min_over_time(${conditions('condition="Ready"')}[${span}]) == 0`, grid.end);
  const label = failed[0] && conventions.labelFor('node', failed[0].labels);
  if (!label) return {};
  const names = [...new Set(failed.flatMap(({ labels }) => labels[label] ?? []))];
  if (names.length > MAX_NODES) {
    api.addGap({
      en: `${names.length} nodes were not ready at some time, of which ${MAX_NODES} were examined.`,
      zh: `共有 ${names.length} 个节点曾处于未就绪状态，只检查了其中 ${MAX_NODES} 个。`,
    });
  }
  const these = oneOf(label, names.slice(0, MAX_NODES));
  const node = [...conventions.namesOf('cluster'), label];
  const pod = [...node, ...conventions.namesOf('namespace', 'pod'), 'pod_ip', 'host_ip'];
  return {
    ready: aggregate('min', node, conditions('condition="Ready"', these)),
    pressure: aggregate('max', [...node, 'condition'], `${conditions('condition!="Ready"', these)} == 1`),
    pods: aggregate('max', pod, selector('kube_pod_info', [...scope, these])),
  };
}
