import { wordsFrom } from '../words/phrase';

/** The sentences that say why an entity was not named. */
export const say = wordsFrom({
  'account.named': { en: '{name} is the cause that was named.', zh: '{name} 就是所判定的原因。' },
  'account.never_cause': {
    en: 'Someone has marked {name} as never the cause.',
    zh: '有人已将 {name} 标记为“从不是原因”。',
  },
  'account.unknown': {
    en: '{name} was not read: nothing that this diagnosis read is about it.',
    zh: '没有读取 {name}：此诊断读取的数据都与它无关。',
  },
  'account.only_called': {
    en: '{name} was not read: others call it, but it reported no signal of its own.',
    zh: '没有读取 {name}：有服务调用它，但它没有上报自己的任何信号。',
  },
  'account.normal': {
    en: '{name} was read, and it was normal: none of its signals changed much, and no check found a fault.',
    zh: '已读取 {name}，它是正常的：其各项信号都没有明显变化，也没有任何检查发现故障。',
  },
  'account.only_changed': {
    en: '{name} was restarted or released at about that time, but its signals stayed normal.',
    zh: '{name} 在该时间前后有过重启或发布，但其各项信号保持正常。',
  },
  'account.no_symptom': {
    en: '{name} showed something, but neither the alert nor the requests showed trouble in that window, so nothing was blamed.',
    zh: '{name} 有一些异常，但告警和请求在该时间范围内都没有显示问题，因此没有归咎于任何对象。',
  },
  'account.victim': {
    en: '{name} had trouble, but as a victim: the trouble in {cause} accounts for it.',
    zh: '{name} 确有异常，但它是受害方：这可以由 {cause} 的异常来解释。',
  },
  'account.assumed_victim': {
    en: '{name} had trouble, and was taken for a victim of {cause}. That is assumed: no metric or trace shows that it depends on {cause}.',
    zh: '{name} 确有异常，并被视为 {cause} 的受害方。这只是推测：没有指标或链路表明它依赖 {cause}。',
  },
  'account.later': {
    en: 'The trouble in {name} began later, at {since}. The symptom had begun by {symptom}.',
    zh: '{name} 的异常开始得更晚（{since}），而症状在 {symptom} 时已经出现。',
  },
  'account.earlier': {
    en: 'The trouble in {name} does not fit the time of the symptom, {symptom}: it was there well before, had ended, or has also happened while all was well.',
    zh: '{name} 的异常与症状出现的时间（{symptom}）不符：它早已存在、已经结束，或在一切正常时也发生过。',
  },
  'account.unlinked': {
    en: '{name} had trouble at the right time, but nothing links it to {own}.',
    zh: '{name} 在相应时间确有异常，但没有任何依据表明它与 {own} 有关。',
  },
  'account.assumed': {
    en: '{name} had trouble at the right time, but no metric or trace shows that {own} depends on it.',
    zh: '{name} 在相应时间确有异常，但没有指标或链路表明 {own} 依赖它。',
  },
  'account.the_alert': { en: 'the alert', zh: '该告警' },
  'account.outranked': {
    en: '{name} had trouble at the right time, but the trouble in {cause} fits the symptom better.',
    zh: '{name} 在相应时间确有异常，但 {cause} 的异常更符合症状。',
  },
  'account.too_weak': {
    en: '{name} had trouble at the right time, but the signs were too weak to name it.',
    zh: '{name} 在相应时间确有异常，但迹象太弱，不足以认定。',
  },
  'suggestion.edge': { en: '{client} depends on {server}', zh: '{client} 依赖 {server}' },
  'suggestion.no_edge': { en: '{client} does not depend on {server}', zh: '{client} 不依赖 {server}' },
  'suggestion.both': { en: '{first}, and that {second}', zh: '{first}，且 {second}' },
  'suggestion.declare': {
    en: 'If it is true that {facts}, declare it. The same data then names {name}.',
    zh: '如果 {facts} 属实，请声明这一点，同样的数据就会指向 {name}。',
  },
  'suggestion.monitor': {
    en: 'Have Prometheus scrape an exporter for {name}. If it is monitored under another name, say on the system page that the two are one.',
    zh: '请让 Prometheus 抓取 {name} 的 exporter。如果它以其他名称被监控，请在系统页面声明两者是同一对象。',
  },
  'suggestion.check': {
    en: 'If one of its metrics shows this fault, an admin can add a check for it under Administration → Checks.',
    zh: '如果它的某个指标能反映该故障，管理员可以在“管理 → 自定义检查”中为其添加检查。',
  },
  'suggestion.unmark': {
    en: 'Withdraw that mark on the system page.',
    zh: '请在系统页面撤销该标记。',
  },
});
