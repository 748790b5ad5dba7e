import { wordsFrom } from '../words/phrase';

/** The sentences about whether a cause is over. */
export const say = wordsFrom({
  'recovery.at': { en: 'Recovered at {time}{after}.', zh: '已于 {time} 恢复{after}。' },
  'recovery.by': { en: 'Recovered by {time}{after}.', zh: '已在 {time} 之前恢复{after}。' },
  'recovery.after': { en: ', after {change}', zh: '，此前有{change}' },
  'recovery.change': { en: 'the {kind} of {name} at {time}', zh: ' {name} 在 {time} 的{kind}' },
  'recovery.kind.rollback': { en: 'rollback', zh: '回滚' },
  'recovery.kind.release': { en: 'release', zh: '发布' },
  'recovery.kind.restart': { en: 'restart', zh: '重启' },
  'recovery.kind.scaling': { en: 'scaling', zh: '扩缩容' },
  'recovery.kind.other': { en: 'change', zh: '变更' },
  'recovery.fix': { en: 'The {kind} of {name}: {description}', zh: '{name} 的{kind}：{description}' },
  'recovery.bare_fix': { en: 'The {kind} of {name}', zh: '{name} 的{kind}' },
  'recovery.signal': { en: "the cause's signal", zh: '相关指标' },
  'recovery.rate': { en: 'the rate of requests', zh: '请求速率' },
  'recovery.free_space': { en: 'the free space', zh: '剩余空间' },
  'recovery.answers': { en: '{name} answers again.', zh: '{name} 已恢复响应。' },
  'recovery.silent': { en: '{name} still does not answer.', zh: '{name} 仍无响应。' },
  'recovery.back': {
    en: 'On {name}, {what} went from {bad} back to {now}.',
    zh: '{name} 的{what}已从 {bad} 回到 {now}。',
  },
  'recovery.eased': {
    en: 'On {name}, {what} went from {bad} to {now}, but not yet back to {usual}.',
    zh: '{name} 的{what}已从 {bad} 变为 {now}，但尚未回到 {usual}。',
  },
  'recovery.lasts': {
    en: 'On {name}, {what} stayed at {now}, against {usual} before the incident.',
    zh: '{name} 的{what}仍为 {now}，而事件发生前为 {usual}。',
  },
  'recovery.worse': {
    en: 'On {name}, {what} went on getting worse, and reached {now}, against {usual} before the incident.',
    zh: '{name} 的{what}仍在恶化，已达 {now}，而事件发生前为 {usual}。',
  },
  'recovery.object_mended': {
    en: 'The objects of {name} no longer show the fault.',
    zh: '{name} 的对象已不再有该故障。',
  },
  'recovery.object_broken': { en: 'The objects of {name} still show the fault.', zh: '{name} 的对象仍有该故障。' },
  'recovery.not_over': { en: 'The alerts have ended, but the cause has not.', zh: '告警已结束，但原因并未消除。' },
  'recovery.too_soon': {
    en: 'It is too soon to call it recovered.',
    zh: '现在认定已经恢复还为时过早。',
  },
  'recovery.unconfirmed': {
    en: 'The alerts ended at {time}{after}. Recovery is not confirmed, since no signal of {name} could be read again.',
    zh: '告警已于 {time} 结束{after}。无法再次读取 {name} 的指标，因此未能确认是否恢复。',
  },
});
