import { wordsFrom } from '../../words/phrase';

/** The sentences about consumers and replicas that fall behind. */
export const say = wordsFrom({
  'flow.is': { en: '{what} is {now}.', zh: '{what}为 {now}。' },
  'flow.stayed': { en: '{what} stayed near {usual}.', zh: '{what}保持在 {usual} 左右。' },
  'flow.rose': { en: '{what} rose from {usual} to {now}.', zh: '{what}从 {usual} 升至 {now}。' },
  'flow.fell': { en: '{what} fell from {usual} to {now}.', zh: '{what}从 {usual} 降至 {now}。' },
  'backlog.since': { en: 'It began to grow at {since}.', zh: '它从 {since} 开始增长。' },
  'backlog.since_earlier': {
    en: 'It began to grow before the data that was read.',
    zh: '其增长开始于所读取的数据之前。',
  },
  'consumers.behind': {
    en: '{group} is {size} messages behind on {topic}, in {where}.',
    zh: '{group} 在 {topic} 上积压了 {size} 条消息，位于{where}。',
  },
  'consumers.all_partitions': { en: 'all {all} partitions', zh: '全部 {all} 个分区' },
  'consumers.partitions': { en: 'partitions {numbers} (of {all})', zh: '分区 {numbers}（共 {all} 个）' },
  'consumers.partition': { en: 'partition {numbers} (of {all})', zh: '分区 {numbers}（共 {all} 个）' },
  'consumers.writing': { en: 'Writing there', zh: '其写入速率' },
  'consumers.consumption': { en: 'Consumption there', zh: '其消费速率' },
  'consumers.fewer': {
    en: 'The group went from {had} members to {has}.',
    zh: '消费组的成员从 {had} 个减少到 {has} 个。',
  },
  'consumers.moreIn': {
    en: 'More is being written, and the consumers have not slowed.',
    zh: '写入量增加了，消费者并没有变慢。',
  },
  'consumers.lessOut': {
    en: 'Less is being consumed, and no more is being written.',
    zh: '消费量减少了，写入量并没有增加。',
  },
  'consumers.both': { en: 'More is being written, and less is being consumed.', zh: '写入量增加，同时消费量减少。' },
  'consumers.neither': {
    en: 'The data shows no change in writing or consuming.',
    zh: '数据中看不出写入或消费有变化。',
  },
  'consumers.find_producer': {
    en: 'Find which producer writes more to {topic}, or add consumers to {group}.',
    zh: '查明是哪个生产者在向 {topic} 加大写入，或为 {group} 增加消费者。',
  },
  'consumers.check': {
    en: 'Check the consumers of {group} on {where} for errors, a message that they cannot handle, or a rebalance.',
    zh: '检查 {group} 在{where}上的消费者是否报错、遇到无法处理的消息或正在再均衡。',
  },
  'replica.behind': { en: 'The replica {name} is {size} behind.', zh: '副本 {name} 落后 {size}。' },
  'replica.not_behind': { en: 'Not behind: {names}.', zh: '未落后的有：{names}。' },
  'replica.also_behind': { en: 'Also behind: {names}.', zh: '同样落后的有：{names}。' },
  'replica.writing': { en: 'Writing on the primary', zh: '主库的写入速率' },
  'replica.writing_rows': { en: 'Writing of rows on the primary', zh: '主库的行写入速率' },
  'replica.applying': { en: 'Applying on the replica', zh: '副本的回放速率' },
  'replica.thread_stopped': { en: 'Its SQL thread has stopped.', zh: '它的 SQL 线程已停止。' },
  'replica.moreIn': { en: 'More is being written than it can apply.', zh: '写入量增加，超出了它的回放能力。' },
  'replica.lessOut': {
    en: 'Less is being applied, and no more is being written.',
    zh: '回放量减少了，写入量并没有增加。',
  },
  'replica.both': { en: 'More is being written, and less is being applied.', zh: '写入量增加，同时回放量减少。' },
  'replica.neither': {
    en: 'The data does not show whether more is written or less applied.',
    zh: '从数据中看不出是写入增加还是回放减少。',
  },
  'replica.idle': {
    en: 'Nothing is being written, so the lag only measures the time since the last write.',
    zh: '目前没有任何写入，因此该延迟只反映距上次写入的时间。',
  },
  'replica.find_writer': {
    en: 'Find the job or query that writes so much on the primary.',
    zh: '查明主库上是哪个任务或查询在大量写入。',
  },
  'replica.check_writers': {
    en: 'Check whether the writers of the primary ought to be idle.',
    zh: '确认主库的写入方是否本应处于空闲状态。',
  },
  'replica.check_replay': {
    en: 'Look on {name} for a long query that blocks replay, a slow disk or a broken link.',
    zh: '检查 {name} 上是否有阻塞回放的长查询、磁盘变慢或复制连接中断。',
  },
});
