import { wordsFrom } from '../../words/phrase';

/** The sentences about nodes and scrape targets that are down. */
export const say = wordsFrom({
  'dead_node.since': { en: 'Node {name} has not been ready since {since}.', zh: '节点 {name} 自 {since} 起未就绪。' },
  'dead_node.since_earlier': {
    en: 'Node {name} has not been ready since before {since}.',
    zh: '节点 {name} 自 {since} 之前起未就绪。',
  },
  'dead_node.back': { en: 'It came back after {time}.', zh: '它在 {time} 之后恢复。' },
  'dead_node.pressure': { en: 'It reported {condition} from {since}.', zh: '它自 {since} 起报告 {condition}。' },
  'dead_node.pods': {
    en: 'Pods that ran on it: {count}, of {workloads}.',
    zh: '其上运行着 {count} 个 Pod，属于 {workloads}。',
  },
  'dead_node.alerts': {
    en: '{explained} of the {alerts} alerts are about this node or what ran on it.',
    zh: '{alerts} 条告警中有 {explained} 条与该节点或其上的负载有关。',
  },
  'dead_node.victim': {
    en: '{workload} lost the pods that it had on {name}.',
    zh: '{workload} 只是失去了位于 {name} 上的 Pod。',
  },
  'dead_node.check': {
    en: 'Check the machine, kubelet and network of {name}. If it will not come back, drain or replace it.',
    zh: '检查 {name} 的机器、kubelet 和网络。如果无法恢复，则排空或替换该节点。',
  },
  'target.lost': { en: 'has lost {count} of its {all} instances', zh: '的 {all} 个实例中有 {count} 个失效' },
  'target.one_of': { en: '1 of the {all} instances of {name} is', zh: '{name} 的 {all} 个实例中有 1 个' },
  'target.some_of': { en: '{count} of the {all} instances of {name} are', zh: '{name} 的 {all} 个实例中有 {count} 个' },
  'target.all': { en: 'All {all} instances of {name} are', zh: '{name} 的全部 {all} 个实例' },
  'target.both': { en: 'Both instances of {name} are', zh: '{name} 的两个实例都' },
  'target.only': { en: 'The only instance of {name} is', zh: '{name} 唯一的实例' },
  'target.down_since': {
    en: '{extent} down, since {since}: {addresses}.',
    zh: '{extent}自 {since} 起不可用：{addresses}。',
  },
  'target.down_earlier': {
    en: '{extent} down, since before {since}: {addresses}.',
    zh: '{extent}自 {since} 之前起不可用：{addresses}。',
  },
  'target.node_alive': { en: 'The node is alive: {nodes} is Ready.', zh: '节点存活：{nodes} 处于 Ready 状态。' },
  'target.host_alive': {
    en: 'The host is alive: {jobs} on {hosts} still answers.',
    zh: '主机存活：{hosts} 上的 {jobs} 仍有响应。',
  },
  'target.host_dead': {
    en: 'Every other target on {hosts} is down too ({jobs}), so the host or its network has failed.',
    zh: '{hosts} 上的其他目标（{jobs}）也全部不可用，说明主机或其网络发生了故障。',
  },
  'target.host_unknown': {
    en: 'Whether the host of {name} is alive is not known.',
    zh: '无法得知 {name} 的主机是否存活。',
  },
  'target.error': { en: 'The last scrape failed with: {error}.', zh: '最近一次采集的错误是：{error}。' },
  'target.no_error': { en: "The scrape's last error was not obtained.", zh: '未获取到最近一次采集的错误。' },
  'target.undiscovered': {
    en: 'Service discovery finds no target of {name}.',
    zh: '服务发现找不到 {name} 的任何目标。',
  },
  'target.last_seen': { en: 'The last was seen at {time}.', zh: '最后一次出现是在 {time}。' },
  'target.victim': {
    en: '{name} is down because its host {host} is.',
    zh: '{name} 不可用，是因为其主机 {host} 故障。',
  },
});
