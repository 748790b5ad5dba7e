import { wordsFrom } from '../../words/phrase';

/** The sentences about containers that keep restarting. */
export const say = wordsFrom({
  'crash.title': { en: 'keeps crashing', zh: '反复崩溃' },
  'crash.oom_title': { en: 'is being killed for lack of memory', zh: '因内存不足被终止' },
  'crash.restarts': {
    en: 'Container {container} of {workload} has restarted {often} in pod {pod}. Pods affected: {affected} of {pods}.',
    zh: '{workload} 的容器 {container} 在 Pod {pod} 中{often}。{pods} 个 Pod 中有 {affected} 个受影响。',
  },
  'crash.once': { en: 'once', zh: '1 次' },
  'crash.times': { en: '{count} times', zh: '{count} 次' },
  'crash.ever': { en: '{times}', zh: '共重启了 {times}' },
  'crash.since': { en: '{times} since {since}', zh: '自 {since} 起重启了 {times}' },
  'crash.since_of_all': {
    en: '{times} since {since} ({all} in all)',
    zh: '自 {since} 起重启了 {times}（累计 {all} 次）',
  },
  'crash.exit_code': { en: 'exit code {exitCode}', zh: '退出码 {exitCode}' },
  'crash.reason_and_code': { en: '{reason}, exit code {exitCode}', zh: '{reason}，退出码 {exitCode}' },
  'crash.oom': { en: 'It was killed for lack of memory ({how}).', zh: '它因内存不足被终止（{how}）。' },
  'crash.not_oom': {
    en: 'It was not OOM-killed: it last ended with {how}.',
    zh: '它不是因内存不足被终止：最近一次的结束原因是 {how}。',
  },
  'crash.ended': { en: 'It last ended with {how}.', zh: '最近一次结束时的{how}。' },
  'crash.peak': {
    en: 'Its memory peaked at {peak}, {share} of its limit of {limit}.',
    zh: '内存峰值为 {peak}，达到限额 {limit} 的 {share}。',
  },
  'crash.peak_unlimited': {
    en: 'Its memory peaked at {peak}, and no limit was found.',
    zh: '内存峰值为 {peak}，未发现内存限额。',
  },
  'crash.earlier_peak': { en: 'Before the rollout the peak was {peak}.', zh: '发布之前的峰值为 {peak}。' },
  'crash.unseen_growth': {
    en: 'So it grew between two scrapes, or its node ran short.',
    zh: '因此内存是在两次采集之间激增的，或者是所在节点内存不足。',
  },
  'crash.rollout': {
    en: 'It was rolled out at {time} ({details:all}), {lead} before the first restart.',
    zh: '它于 {time} 发布（{details:all}），比第一次重启早 {lead}。',
  },
  'crash.rollout_within': {
    en: 'It was rolled out at {time} ({details:all}), at most {lead} before the first restart.',
    zh: '它于 {time} 发布（{details:all}），比第一次重启最多早 {lead}。',
  },
  'crash.read_logs': {
    en: 'Read what the container logged before it last ended.',
    zh: '查看该容器上一次结束前的日志。',
  },
  'crash.raise_limit': {
    en: 'Raise the memory limit of {container}, or find what makes it grow.',
    zh: '提高 {container} 的内存限额，或查明内存增长的原因。',
  },
  'crash.roll_back': { en: 'Consider rolling {name} back.', zh: '考虑回滚 {name}。' },
});
