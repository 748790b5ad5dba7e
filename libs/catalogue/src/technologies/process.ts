import { firstOf, max, min, rate } from '../queries';
import { state } from '../signals';
import type { CauseSpec, Technology } from '../technology';

const MEBIBYTE = 2 ** 20;
const MEMORY = ['process_resident_memory_bytes', 'process_memory_usage', 'process_memory_usage_bytes'];
const OPEN_FILES = firstOf(max('process_open_fds'), max('process_files_open_files'));

const files = {
  fault: 'capacity',
  felt: ['failing', 'slow'],
  advice: {
    en: 'List the open files and sockets of {name} to see what is not being closed. A restart buys time.',
    zh: '列出 {name} 打开的文件和套接字，看看哪些没有被关闭。重启可以争取时间。',
  },
} satisfies Partial<CauseSpec>;

const busy = {
  code: 'process.cpu',
  check: 'stall',
  fault: 'cpu',
  felt: ['slow', 'failing'],
  alerts: ['process_cpu_seconds_total'],
  title: { en: 'is busy on the CPU', zh: 'CPU 繁忙' },
  sentence: {
    en: 'Since {since}, {name} uses {cpu}, against {cpu.usual} before.',
    zh: '自 {since} 起，{name} 的 CPU 用量为 {cpu}，此前为 {cpu.usual}。',
  },
  advice: {
    en: 'Take a CPU profile of {name}. More replicas buy time.',
    zh: '采集 {name} 的 CPU 剖析。增加副本可以争取时间。',
  },
} satisfies Partial<CauseSpec>;

const restarted = {
  code: 'process.restarted',
  check: 'change',
  fault: 'release',
  felt: ['slow', 'failing'],
  title: { en: 'has been in trouble since a restart', zh: '重启后出现异常' },
  sentence: {
    en: '{name} was restarted at {since}, and the trouble began with that. A release or a changed setting is the likely reason.',
    zh: '{name} 于 {since} 重启，异常随之开始。可能的原因是发布或配置变更。',
  },
  advice: {
    en: 'Find out what was deployed or changed on {name} at {since}, and consider rolling it back.',
    zh: '查明 {since} 在 {name} 上部署或更改了什么，并考虑回滚。',
  },
} satisfies Partial<CauseSpec>;

const released = (signal: string, label: string): CauseSpec => ({
  code: 'process.released',
  check: 'change',
  fault: 'release',
  when: [{ signal, changed: true }],
  felt: ['slow', 'failing'],
  title: { en: 'is running a bad release', zh: '发布引入问题' },
  sentence: {
    en: `{name} was restarted with the new version {${label}} at {since}, and the trouble began with that release.`,
    zh: `{name} 于 {since} 以新版本 {${label}} 重启，异常随这次发布开始。`,
  },
  advice: { en: `Consider rolling {name} back from {${label}}.`, zh: `考虑将 {name} 从 {${label}} 回滚。` },
});

/** A scrape that fails sooner than this was refused. One that takes longer has timed out. */
const TIMED_OUT = 0.9;

/** What Prometheus knows of every target, and what the client libraries of all languages say of their own process. */
export const anyProcess: Technology = {
  id: 'process',
  title: 'Processes',
  reportedBy: 'Prometheus and any client library',
  recognisedBy: ['up', 'process_start_time_seconds', 'process_cpu_seconds_total', 'target_info'],
  metrics:
    'up$|scrape_|process_(cpu_|files_|resident_|virtual_|heap_|open_|max_|start_|memory_usage|network_|threads)|target_info$|system_cpu_count$',
  entity: { kind: 'service', layer: 'service' },
  signals: {
    up: state(min('up'), 'none', 'availability', '可用状态', { bad: 'down' }),
    cpu: {
      query: firstOf(
        rate('process_cpu_seconds_total'),
        rate('process_cpu_time_total'),
        rate('process_cpu_time_seconds_total'),
        // Micrometer gives a share of all the CPUs.
        `${max('process_cpu_usage')} * ${max('system_cpu_count')}`,
      ),
      role: 'cpu',
      unit: 'cores',
      name: { en: 'CPU use', zh: 'CPU 用量' },
    },
    memory: {
      query: firstOf(...MEMORY.map((metric) => max(metric))),
      role: 'memory',
      unit: 'bytes',
      name: { en: 'memory use', zh: '内存用量' },
    },
    files: state(OPEN_FILES, 'count', 'open file descriptors', '打开的文件描述符数'),
    // A process with no descriptor left cannot read its own limit, so the last one that it gave is used.
    fileShare: state(
      `${OPEN_FILES} / ${firstOf('max by ($by) (last_over_time(process_max_fds{$where}[15m]))', max('process_files_max_files'))}`,
      'ratio',
      'the share of file descriptors in use',
      '文件描述符使用率',
    ),
    started: state(max('process_start_time_seconds'), 'none', 'the start time', '启动时间'),
    identity: state(max('target_info'), 'none', 'the running process', '运行中的进程', {
      by: ['process_pid', 'service_instance_id'],
    }),
    version: state(
      'max by ($by) ({__name__=~".+_build_info|build_info|app_info",version!="",$where})',
      'none',
      'the running version',
      '运行中的版本',
      { by: ['version'] },
    ),
    serviceVersion: state(max('target_info', 'service_version!=""'), 'none', 'the running version', '运行中的版本', {
      by: ['service_version'],
    }),
    scrapeTime: state(max('scrape_duration_seconds'), 'seconds', 'the time of a scrape', '采集耗时'),
  },
  causes: [
    {
      code: 'process.down',
      check: 'down',
      fault: 'down',
      when: [{ signal: 'up', below: 0 }],
      unless: [{ signal: 'scrapeTime', above: TIMED_OUT }],
      stopped: true,
      felt: ['failing', 'slow'],
      alerts: ['up'],
      title: { en: 'is down', zh: '不可用' },
      sentence: {
        en: 'Since {since}, Prometheus cannot reach {name}.',
        zh: '自 {since} 起，Prometheus 无法访问 {name}。',
      },
      advice: {
        en: 'Check whether the process of {name} is running, and read the end of its log.',
        zh: '检查 {name} 的进程是否在运行，并查看其日志的末尾。',
      },
    },
    {
      code: 'process.unresponsive',
      check: 'down',
      fault: 'down',
      when: [
        { signal: 'up', below: 0 },
        { signal: 'scrapeTime', above: TIMED_OUT },
      ],
      felt: ['failing', 'slow'],
      alerts: ['up'],
      title: { en: 'is not responding', zh: '无响应' },
      sentence: {
        en: 'Since {since}, scrapes of {name} time out, as if it were frozen or cut off.',
        zh: '自 {since} 起，对 {name} 的抓取一直超时，疑似卡死或网络中断。',
      },
      advice: {
        en: 'Take a stack dump of {name} if it still runs, then restart it.',
        zh: '如果 {name} 仍在运行，先采集其线程栈，然后重启。',
      },
    },
    { ...busy, when: [{ signal: 'cpu', above: 0.35, rose: 3 }] },
    // Under a limit, or on a crowded host, a process never gets a whole core.
    { ...busy, when: [{ signal: 'cpu', above: 0.12, rose: 8 }] },
    {
      code: 'process.memory_leak',
      check: 'leak',
      fault: 'memory',
      when: [{ signal: 'memory', climbed: 100 * MEBIBYTE, rose: 1.6 }],
      felt: ['slow', 'failing'],
      alerts: MEMORY,
      title: { en: 'is leaking memory', zh: '内存泄漏' },
      sentence: {
        en: 'The memory of {name} has grown steadily since {since}, from {memory.usual} to {memory}.',
        zh: '自 {since} 起，{name} 的内存用量持续从 {memory.usual} 增长到 {memory}。',
      },
      advice: { en: 'Take a heap profile of {name}, then restart it.', zh: '采集 {name} 的堆快照，然后重启。' },
    },
    {
      ...files,
      code: 'process.file_limit',
      check: 'limit',
      when: [{ signal: 'fileShare', above: 0.9 }],
      alerts: ['process_max_fds'],
      title: { en: 'is running out of file descriptors', zh: '文件描述符告急' },
      sentence: {
        en: 'Since {since}, {name} has {fileShare} of its limit open, against {fileShare.usual} before.',
        zh: '自 {since} 起，{name} 已打开上限的 {fileShare}，此前为 {fileShare.usual}。',
      },
    },
    {
      ...files,
      code: 'process.file_leak',
      check: 'leak',
      when: [
        { signal: 'files', climbed: 100, rose: 3 },
        { signal: 'fileShare', above: 0.6 },
      ],
      title: { en: 'is leaking file descriptors', zh: '文件描述符泄漏' },
      sentence: {
        en: 'Since {since}, the open files of {name} have grown from {files.usual} to {files}, which is {fileShare} of its limit.',
        zh: '自 {since} 起，{name} 打开的文件从 {files.usual} 个增长到 {files} 个，达到上限的 {fileShare}。',
      },
    },
    released('version', 'version'),
    released('serviceVersion', 'service_version'),
    { ...restarted, when: [{ signal: 'started', changed: true }] },
    { ...restarted, when: [{ signal: 'identity', changed: true }] },
  ],
};
