import { wordsFrom } from '../../words/phrase';

/** The sentences about volumes that fill up. */
export const say = wordsFrom({
  'disk.title': { en: 'is running out of space', zh: '空间不足' },
  'disk.inodes': { en: '{count} inodes', zh: '{count} inodes' },
  'disk.hourly': { en: '{amount}/h', zh: '{amount}/h' },
  'disk.free_of': {
    en: '{name} has {free} free of {size} ({share}).',
    zh: '{name} 剩余 {free}，总量 {size}（{share}）。',
  },
  'disk.free': { en: '{name} has {free} free.', zh: '{name} 剩余 {free}。' },
  'disk.not_filling': { en: 'It is not filling at present.', zh: '目前用量没有增长。' },
  'disk.full_since': { en: 'It has been full since {since}.', zh: '自 {since} 起已写满。' },
  'disk.filling': {
    en: 'It is filling at {rate}, and at that rate will be full in {span}, at about {full:date}.',
    zh: '正以 {rate} 的速度增长，照此速度将在 {span} 后（约 {full:date}）写满。',
  },
  'disk.rate_changed': {
    en: 'The rate changed at {since}, from {usual} to {now}.',
    zh: '增长速度在 {since} 发生变化，从 {usual} 变为 {now}。',
  },
  'disk.mounted': { en: 'It is mounted by {workloads} ({pods}).', zh: '该卷由 {workloads}（{pods}）挂载。' },
  'disk.find_writer': {
    en: 'Find what began to write to {name} at {since}, then free space or enlarge it.',
    zh: '查明 {since} 起是什么在写入 {name}，然后释放空间或扩容。',
  },
  'disk.find_use': {
    en: 'Find what takes up {name}, then free space or enlarge it.',
    zh: '查明是什么占用了 {name}，然后释放空间或扩容。',
  },
});
