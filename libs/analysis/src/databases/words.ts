import type { PhraseParam } from '@inquest/contracts';
import { amount, wordsFrom } from '../words/phrase';
import type { DatabaseClient } from './state';

export const say = wordsFrom({
  'database.minutes': { en: '{count} minutes', zh: '{count} 分钟' },
  'database.unnamed_client': { en: 'an unnamed client', zh: '未命名的客户端' },
  'database.client_at': { en: '{client} at {address}', zh: '{client}（{address}）' },

  'database.blocked.title': { en: 'is blocked by a lock', zh: '被锁阻塞' },
  'database.lock': { en: 'a lock', zh: '一个锁' },
  'database.lock_on': { en: 'a lock on {table}', zh: '{table} 上的锁' },
  'database.one_waits': { en: 'one waits', zh: '1 个会话' },
  'database.many_wait': { en: '{count} wait', zh: '{count} 个会话' },
  'database.blocker': {
    en: 'Process {id} of {client} has held {lock} for {age}, and {waiters} behind it.',
    zh: '{client} 的进程 {id} 持有 {lock}已达 {age}，有 {waiters}在其后等待。',
  },
  'database.hidden_blocker': {
    en: 'The server does not name the holder of {lock}, and {waiters} behind it, for up to {age}.',
    zh: '服务器未指明 {lock}的持有者；有 {waiters}在其后等待，最长已达 {age}。',
  },
  'database.blocker.idle': {
    en: 'Process {id} belongs to {client}. It is idle, and has not released its locks.',
    zh: '进程 {id} 属于 {client}，它处于空闲状态，但未释放锁。',
  },
  'database.blocker.busy': {
    en: 'Process {id} belongs to {client}. It is running a statement.',
    zh: '进程 {id} 属于 {client}，它正在执行语句。',
  },
  'database.blocker.advice': {
    en: 'Have the owner of {client} finish its transaction on {name}, or end process {id}, which rolls its work back.',
    zh: '请 {client} 的负责人结束它在 {name} 上的事务，或终止进程 {id}（其未提交的工作将回滚）。',
  },
  'database.hidden_blocker.advice': {
    en: 'Look on {name} for a prepared transaction, a table that was locked by hand, or a long transaction ahead of a change of schema.',
    zh: '检查 {name} 上是否有预备事务、被手动锁定的表，或排在结构变更之前的长事务。',
  },

  'database.connections.title': { en: 'is running out of connections', zh: '连接数告急' },
  'database.connections': { en: '{name} is running out of connections.', zh: '{name} 的连接告急。' },
  'database.full': {
    en: 'At {time}, {name} had no connection left, and refused Inquest too.',
    zh: '{time}，{name} 已无可用连接，Inquest 的连接也被拒绝。',
  },
  'database.full.advice': {
    en: 'Sign in to {name} as an administrator, find which client holds its connections, and close the idle ones.',
    zh: '以管理员身份登录 {name}，查明是哪个客户端占用了连接，并关闭其空闲连接。',
  },
  'database.connections.used': {
    en: '{used} of the {limit} connections of {name} are taken.',
    zh: '{name} 的 {limit} 个连接中已有 {used} 个被占用。',
  },
  'database.connections.holder': {
    en: 'The client with the most is {client}: {count}, of which {idle} are idle.',
    zh: '占用最多的客户端是 {client}：共 {count} 个，其中 {idle} 个空闲。',
  },
  'database.connections.advice': {
    en: 'Make the pool of {client} smaller, or restart it, to free connections on {name}.',
    zh: '缩小 {client} 的连接池或将其重启，以释放 {name} 上的连接。',
  },

  'database.statement': {
    en: 'The statement that costs {name} the most now, in {sessions} sessions at once, is: {statement}',
    zh: '{name} 上当前开销最大的语句（同时有 {sessions} 个会话在执行）是：{statement}',
  },
  'database.scan': {
    en: 'The table that {name} scans the most now is {table}, at {rows} rows a second.',
    zh: '{name} 上当前被全表扫描最多的表是 {table}，每秒 {rows} 行。',
  },
  'database.scan.advice': {
    en: 'Check the indexes of {table}, and the queries on it.',
    zh: '检查 {table} 的索引和相关查询。',
  },

  'database.replication.title': { en: 'is falling behind in replication', zh: '复制滞后' },
  'database.replication.stopped.title': { en: 'has stopped replicating', zh: '复制已停止' },
  'database.replication.stopped': {
    en: '{name} is a replica, and is not receiving or not applying the changes of its primary.',
    zh: '{name} 是副本，但未在接收或未在应用主库的变更。',
  },
  'database.replication.behind': { en: '{name} is {lag} behind its primary.', zh: '{name} 落后其主库 {lag}。' },
  'database.replication.replica_behind': {
    en: 'The replica {replica} is {lag} behind {name}.',
    zh: '副本 {replica} 落后 {name} {lag}。',
  },
  'database.replication.advice': {
    en: 'Read the log of the replica, and look there for paused replay, a long query or a broken link.',
    zh: '查看副本的日志，检查是否暂停了回放、有长查询，或复制连接已中断。',
  },
  'database.slot.title': { en: 'has an unused replication slot', zh: '复制槽无人使用' },
  'database.slot': {
    en: 'Nothing reads the replication slot {slot} of {name}, which keeps {bytes} of WAL on disk.',
    zh: '{name} 的复制槽 {slot} 无人读取，它在磁盘上保留了 {bytes} 的 WAL。',
  },
  'database.slot.advice': {
    en: 'Start the consumer of {slot}, or drop the slot if it is gone for good.',
    zh: '启动 {slot} 的消费者；如果它已不再使用，请删除该复制槽。',
  },

  'database.slow_command.title': { en: 'is held up by a slow command', zh: '被慢命令阻塞' },
  'database.slow_command': { en: '{name} is held up by a slow command.', zh: '{name} 被慢命令阻塞。' },
  'database.slow_command.detail': {
    en: 'In the last minute {command}, mostly from {client}, kept {name} busy for {time}, and for up to {longest} at a time.',
    zh: '最近一分钟内，{command}（主要来自 {client}）占用了 {name} {time}，单次最长 {longest}。',
  },
  'database.slow_command.advice': {
    en: 'Stop {client} from sending {command} to {name}, or have it do the work in small parts.',
    zh: '让 {client} 停止向 {name} 发送 {command}，或将其拆分为小批量执行。',
  },
  'database.stall': {
    en: 'The latency monitor of {name} shows a pause of {time} for {event}.',
    zh: '{name} 的延迟监控显示 {event} 造成了 {time} 的停顿。',
  },
  'database.memory.title': { en: 'is at its memory limit', zh: '内存达到上限' },
  'database.memory': {
    en: '{name} uses {used} of its {limit} of memory and may evict nothing, so it refuses writes at that limit.',
    zh: '{name} 已使用 {limit} 内存中的 {used}，且不允许淘汰键，因此达到上限后会拒绝写入。',
  },
  'database.memory.advice': {
    en: 'Delete what has filled {name}, or raise its maxmemory.',
    zh: '删除占满 {name} 的数据，或调高其 maxmemory。',
  },
});

export function ageOf(milliseconds: number): PhraseParam {
  const minutes = Math.floor(milliseconds / 60_000);
  if (minutes >= 2 && minutes < 120) return say('database.minutes', { count: minutes });
  return amount(Math.round(milliseconds / 1000), 'seconds');
}

export const clientName = ({ application, user, address }: DatabaseClient): PhraseParam =>
  application ?? user ?? address ?? say('database.unnamed_client');

export function clientAndAddress({ application, user, address }: DatabaseClient): PhraseParam {
  const client = application ?? user;
  return client && address
    ? say('database.client_at', { client, address })
    : clientName({ application, user, address });
}
