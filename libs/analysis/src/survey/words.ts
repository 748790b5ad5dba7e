import { wordsFrom } from '../words/phrase';

/** What each blind spot is, and its fix. */
export const say = wordsFrom({
  'blind.no_source': {
    en: 'The workspace has no connection to metrics, traces or a cluster, so nothing is known of your system.',
    zh: '工作区没有连接任何指标、链路或集群，因此对你的系统一无所知。',
  },
  'blind.no_source.fix': {
    en: "Add Prometheus as one of the workspace's connections. Personal connections are not used here.",
    zh: '将 Prometheus 添加为工作区的连接。这里不会使用个人连接。',
  },
  'blind.source_failed': { en: '{name} could not be read: {error}', zh: '无法读取 {name}：{error}' },
  'blind.source_failed.fix': { en: 'Test the connection, and edit it.', zh: '测试并修改该连接。' },
  'blind.source_empty': { en: '{name} gave no data for the last hour.', zh: '{name} 没有最近一小时的数据。' },
  'blind.source_empty.fix': {
    en: "Check the connection's address and tenant, and that the server still receives data.",
    zh: '检查该连接的地址和租户，并确认服务器仍在接收数据。',
  },
  'blind.unscraped': {
    en: 'Prometheus cannot scrape any target of the job {name}: {targets}.',
    zh: 'Prometheus 无法抓取任务 {name} 的任何目标：{targets}。',
  },
  'blind.unscraped.fix': {
    en: 'Start the service or its exporter, or take the job out of the scrape configuration.',
    zh: '启动该服务或其 exporter，或将该任务从抓取配置中移除。',
  },
  'blind.unmonitored_store': {
    en: '{name} is called by {callers}, and nothing monitors it.',
    zh: '{callers} 调用了 {name}，但没有任何监控覆盖它。',
  },
  'blind.unmonitored_store.fix': {
    en: 'Run an exporter for it. If it is monitored under another name, declare that the two are one thing.',
    zh: '为它运行一个 exporter。如果它以其他名称被监控，请声明这两个名称是同一个对象。',
  },
  'blind.unmonitored_service': {
    en: '{name} gets requests from {callers}, and has no metrics of its own.',
    zh: '{name} 接收来自 {callers} 的请求，但没有自己的指标。',
  },
  'blind.unmonitored_service.fix': {
    en: 'If it is yours, have Prometheus scrape it. If it is monitored under another name, declare that the two are one thing.',
    zh: '如果它属于你，请让 Prometheus 抓取它。如果它以其他名称被监控，请声明这两个名称是同一个对象。',
  },
  'blind.unread': { en: '{name} was not read whole. {gap}', zh: '未能完整读取 {name}。{gap}' },
  'blind.unread.fix': {
    en: "Raise the limits in the connection's settings if the budget was the cause. Otherwise fix what the message names.",
    zh: '如果原因是预算，请在连接设置中提高上限；否则请修复消息中指出的问题。',
  },
  'blind.unplaced_alerts': {
    en: 'The labels of {count} of your alerts name no entity: {alerts}. A diagnosis can only go by their expression and their words.',
    zh: '有 {count} 种告警的标签没有指明任何对象：{alerts}。诊断只能依据它们的表达式和文字。',
  },
  'blind.unplaced_alerts.fix': {
    en: 'Keep service, job or instance in the rule\'s "by", or add a service label. If a label holds another name of an entity, declare that.',
    zh: '在规则的 by 中保留 service、job 或 instance，或添加 service 标签。如果某个标签的值是某个对象的别名，请加以声明。',
  },
  'blind.idle_check': { en: 'The check "{name}" read no series.', zh: '检查“{name}”没有读到任何序列。' },
  'blind.idle_check.fix': {
    en: 'Try it against the last hour, and compare its metrics and labels with those in Prometheus.',
    zh: '用最近一小时的数据试运行它，并核对其指标和标签是否与 Prometheus 中的一致。',
  },
  'blind.not_understood': {
    en: 'The metrics of the job {name} are not understood, so their meaning is guessed from their names: {metrics}.',
    zh: '无法理解任务 {name} 的指标，只能根据名称猜测其含义：{metrics}。',
  },
  'blind.not_understood.fix': {
    en: 'Add a check that says what they mean.',
    zh: '添加一个检查来说明这些指标的含义。',
  },
  'blind.which_store': {
    en: 'Nothing shows which store {name} uses, so it may be any of {stores}.',
    zh: '没有数据表明 {name} 使用哪个存储，因此可能是其中任意一个：{stores}。',
  },
  'blind.which_store.fix': {
    en: 'Declare the edge that exists, or turn on the metrics of its database client.',
    zh: '声明实际存在的依赖，或启用其数据库客户端的指标。',
  },
  'blind.no_calls': {
    en: 'No call between your {count} services is known, so where two fail together, either may be the victim.',
    zh: '你的 {count} 个服务之间没有任何已知的调用，因此两个服务同时出错时，无法判断谁是受害者。',
  },
  'blind.no_calls.fix': {
    en: 'Turn on the metrics of their HTTP or gRPC clients, connect traces, or declare the edges.',
    zh: '启用其 HTTP 或 gRPC 客户端的指标、连接链路数据，或声明依赖。',
  },
  'blind.no_requests': {
    en: 'No metric shows how {name} does its work, so it can be seen to stop, but not to turn slow or fail.',
    zh: '没有指标反映 {name} 的工作情况，因此只能发现它停止，无法发现它变慢或出错。',
  },
  'blind.no_requests.fix': {
    en: 'Have it publish a histogram of its requests, or add a check for the metrics that it has.',
    zh: '让它发布请求的直方图，或为它已有的指标添加检查。',
  },
  'blind.unmatched_declaration': {
    en: 'A declaration about {name} has no effect, since no entity has one of its names.',
    zh: '关于 {name} 的一条声明没有生效，因为其中有名称不属于任何对象。',
  },
  'blind.unmatched_declaration.fix': {
    en: 'Declare it again with the names that the system page shows, or withdraw it.',
    zh: '使用系统页面上显示的名称重新声明，或将其撤回。',
  },
  'blind.more': { en: '{count} more of the same kind: {names}.', zh: '另有 {count} 处同类问题：{names}。' },
});
