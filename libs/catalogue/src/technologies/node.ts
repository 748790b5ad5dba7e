import { max, min, rate } from '../queries';
import { state } from '../signals';
import type { CauseSpec, Technology } from '../technology';

const CPU = 'node_cpu_seconds_total';
const WRITABLE =
  'fstype!~"squashfs|iso9660|erofs|overlay|ramfs|devtmpfs|fuse.*",mountpoint!~"/(proc|sys|dev|snap|run|var/lib/(kubelet|docker|containerd))($|/.*)"';

const disk = {
  check: 'limit',
  fault: 'capacity',
  felt: ['failing'],
  advice: {
    en: 'Find what takes up {mountpoint} on {name}, then free space or enlarge it.',
    zh: '查明是什么占用了 {name} 的 {mountpoint}，然后释放空间或扩容。',
  },
} satisfies Partial<CauseSpec>;

/** Hosts, from prometheus/node_exporter. */
export const node: Technology = {
  id: 'node',
  title: 'Linux hosts',
  reportedBy: 'node_exporter',
  recognisedBy: [CPU, 'node_memory_MemAvailable_bytes', 'node_filesystem_avail_bytes'],
  metrics: 'node_[^:]*$',
  entity: { kind: 'host', layer: 'host', exporter: true },
  signals: {
    cpu: state(`1 - ${rate(CPU, 'mode=~"idle|iowait"')} / ${rate(CPU)}`, 'ratio', 'CPU use', 'CPU 使用率'),
    ioWait: state(
      `${rate(CPU, 'mode="iowait"')} / ${rate(CPU)}`,
      'ratio',
      'the share of time spent waiting for disks',
      '等待磁盘的时间比例',
    ),
    memory: state(
      `1 - ${min('node_memory_MemAvailable_bytes')} / ${max('node_memory_MemTotal_bytes')}`,
      'ratio',
      'memory use',
      '内存使用率',
    ),
    space: state(
      `1 - ${min('node_filesystem_avail_bytes', WRITABLE)} / (${max('node_filesystem_size_bytes', WRITABLE)} > 0)`,
      'ratio',
      'the share of space in use',
      '空间使用率',
      { by: ['mountpoint'] },
    ),
    inodes: state(
      `1 - ${min('node_filesystem_files_free', WRITABLE)} / (${max('node_filesystem_files', WRITABLE)} > 0)`,
      'ratio',
      'the share of inodes in use',
      'inode 使用率',
      { by: ['mountpoint'] },
    ),
    tracked: state(
      `${max('node_nf_conntrack_entries')} / ${max('node_nf_conntrack_entries_limit')}`,
      'ratio',
      'the share of the connection tracking table in use',
      '连接跟踪表使用率',
    ),
  },
  causes: [
    {
      code: 'node.cpu',
      check: 'stall',
      fault: 'cpu',
      when: [{ signal: 'cpu', above: 0.92, rose: 1.3 }],
      felt: ['slow'],
      weak: true,
      alerts: [CPU, 'node_load1', 'node_load5', 'node_load15'],
      title: { en: 'has saturated its CPU', zh: 'CPU 饱和' },
      sentence: {
        en: 'Since {since}, it is {cpu} busy, against {cpu.usual} before.',
        zh: '自 {since} 起使用率为 {cpu}，此前为 {cpu.usual}。',
      },
      advice: { en: 'Find the process that uses the CPU of {name}.', zh: '找出占用 {name} CPU 的进程。' },
      command: 'top -b -n 1 -o %CPU',
    },
    {
      code: 'node.io_wait',
      check: 'stall',
      fault: 'latency',
      when: [{ signal: 'ioWait', above: 0.25, rose: 4 }],
      felt: ['slow'],
      weak: true,
      alerts: ['node_disk_io_time_seconds_total'],
      title: { en: 'is waiting for its disks', zh: '在等待磁盘' },
      sentence: {
        en: 'Since {since}, the host {name} spends {ioWait} of its time waiting for disk I/O, against {ioWait.usual} before.',
        zh: '自 {since} 起，主机 {name} 有 {ioWait} 的时间在等待磁盘 I/O，此前为 {ioWait.usual}。',
      },
      advice: { en: 'Find the process that keeps the disks of {name} busy.', zh: '找出让 {name} 的磁盘繁忙的进程。' },
      command: 'pidstat -d 1 3',
    },
    {
      code: 'node.memory',
      check: 'limit',
      fault: 'memory',
      when: [{ signal: 'memory', above: 0.95 }],
      felt: ['slow', 'failing'],
      alerts: ['node_memory_MemAvailable_bytes', 'node_memory_MemFree_bytes'],
      title: { en: 'is running out of memory', zh: '内存告急' },
      sentence: {
        en: 'Since {since}, {memory} of its memory is in use, against {memory.usual} before.',
        zh: '自 {since} 起已使用 {memory}，此前为 {memory.usual}。',
      },
      advice: { en: 'Find the process that uses the memory of {name}.', zh: '找出占用 {name} 内存的进程。' },
      command: 'top -b -n 1 -o %MEM',
    },
    {
      ...disk,
      code: 'node.disk_full',
      when: [{ signal: 'space', above: 0.99 }],
      title: { en: 'has a full disk', zh: '磁盘已满' },
      sentence: {
        en: 'The disk {mountpoint} of {name} has been full since {since}: {space} of its space is used, so writes fail.',
        zh: '自 {since} 起 {name} 的磁盘 {mountpoint} 已满：空间已使用 {space}，写入会失败。',
      },
    },
    {
      ...disk,
      code: 'node.inodes',
      when: [{ signal: 'inodes', above: 0.99 }],
      title: { en: 'is out of inodes', zh: 'inode 耗尽' },
      sentence: {
        en: 'The disk {mountpoint} of {name} has been full since {since}: {inodes} of its inodes are used, so no file can be made.',
        zh: '自 {since} 起 {name} 的磁盘 {mountpoint} 已满：inode 已使用 {inodes}，无法再创建文件。',
      },
    },
    {
      code: 'node.conntrack',
      check: 'limit',
      fault: 'capacity',
      when: [{ signal: 'tracked', above: 0.95 }],
      felt: ['failing', 'slow'],
      alerts: ['node_nf_conntrack_entries'],
      title: { en: 'has filled its connection tracking table', zh: '连接跟踪表已满' },
      sentence: {
        en: 'Since {since}, {tracked} of the connection tracking table of {name} is in use. At its limit, new connections are dropped.',
        zh: '自 {since} 起，{name} 的连接跟踪表已使用 {tracked}。达到上限后，新连接会被丢弃。',
      },
      advice: {
        en: 'See who opens so many connections on {name}, or raise nf_conntrack_max.',
        zh: '查看是谁在 {name} 上建立了大量连接，或提高 nf_conntrack_max。',
      },
    },
  ],
};
