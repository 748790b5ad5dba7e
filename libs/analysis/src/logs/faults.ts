import type { Check, Complaint, LogSign } from '@inquest/catalogue';
import type { LocalText, Suspect } from '@inquest/contracts';

/** How an error is reported as a cause. The templates may use `{client}` and `{server}`. */
export interface Interpretation {
  check: Check;
  fault: Suspect['fault'];
  title: LocalText;
  advice: LocalText;
}

/** What an error means. */
export interface LoggedFault {
  /** For the server that it is about, where that is known and at fault. */
  server?: Interpretation;
  /** For the service that logs it. */
  client: Interpretation;
  /** The same words have everyday meanings, so they count only beside an address or the name of a store. */
  needsPeer?: true;
  /** It is about the service's own process. */
  isLocal?: true;
  /** What it means where a store said it. */
  fromStore?: LoggedFault;
  /** The error says only that a call did not get through, and the server's own metrics may contradict that. */
  isSecondHand?: true;
  weak?: true;
  felt?: Complaint[];
}

/** The server's state is at fault, and the client is named only where the server is unknown. */
const ofServer = (interpretation: Interpretation, title: LocalText): LoggedFault => ({
  server: interpretation,
  client: { ...interpretation, title },
});

const freeDisk = {
  check: 'limit',
  fault: 'capacity',
  title: { en: 'is out of disk space', zh: '磁盘空间耗尽' },
  advice: {
    en: 'Free some space on the volume that the error names, or enlarge it.',
    zh: '清理或扩容错误信息所指的存储卷。',
  },
} satisfies Interpretation;

const checkCertificate = {
  en: 'Check the dates, names and issuer of the certificate of {server}, and the CAs that {client} trusts.',
  zh: '检查 {server} 证书的有效期、域名和签发者，以及 {client} 信任的 CA。',
};

const slowCalls = {
  check: 'slow_operation',
  fault: 'latency',
  advice: {
    en: 'Check how fast {server} answers, and the network between it and {client}.',
    zh: '检查 {server} 的响应速度，以及它与 {client} 之间的网络。',
  },
} satisfies Partial<Interpretation>;

export const FAULTS: Partial<Record<LogSign, LoggedFault>> = {
  unreachable: {
    isSecondHand: true,
    server: {
      check: 'down',
      fault: 'down',
      title: { en: 'is not taking connections', zh: '无法接受连接' },
      advice: {
        en: 'Check that {server} is running, and listens at the address in the error.',
        zh: '检查 {server} 是否在运行，并监听错误信息中的地址。',
      },
    },
    client: {
      check: 'down',
      fault: 'errors',
      title: { en: 'cannot connect to {server}', zh: '无法连接 {server}' },
      advice: {
        en: 'Check that {server} is running, that {client} has its right address and port, and that no firewall or network policy is in the way.',
        zh: '检查 {server} 是否在运行、{client} 使用的地址和端口是否正确，以及是否有防火墙或网络策略阻拦。',
      },
    },
  },
  timed_out: {
    isSecondHand: true,
    needsPeer: true,
    weak: true,
    felt: ['slow', 'failing'],
    server: { ...slowCalls, title: { en: 'is not answering in time', zh: '响应超时' } },
    client: { ...slowCalls, title: { en: 'is timing out on calls to {server}', zh: '调用 {server} 超时' } },
  },
  unknown_host: {
    client: {
      check: 'down',
      fault: 'errors',
      title: { en: 'cannot resolve the name of {server}', zh: '无法解析 {server} 的域名' },
      advice: {
        en: 'Check the host name in the settings of {client}, that the name still exists, and that DNS answers.',
        zh: '检查 {client} 配置中的主机名、该名称是否仍然存在，以及 DNS 是否正常。',
      },
    },
  },
  connections_full: {
    ...ofServer(
      {
        check: 'limit',
        fault: 'capacity',
        title: { en: 'is out of connections', zh: '连接数耗尽' },
        advice: {
          en: 'Find which clients hold the connections of {server}. Close idle ones, shrink their pools, or raise the limit.',
          zh: '查明哪些客户端占用了 {server} 的连接。关闭空闲连接、缩小连接池或提高上限。',
        },
      },
      { en: 'is turned away by {server}, which is out of connections', zh: '因 {server} 连接数耗尽而被拒绝' },
    ),
    needsPeer: true,
  },
  read_only_store: ofServer(
    {
      check: 'limit',
      fault: 'errors',
      title: { en: 'is read-only', zh: '处于只读状态' },
      advice: {
        en: 'Check whether {server} has failed over or was set to read-only, and point {client} at the primary.',
        zh: '检查 {server} 是否发生了主从切换或被设为只读，并让 {client} 连接主库。',
      },
    },
    { en: 'cannot write to {server}, which is read-only', zh: '无法写入只读的 {server}' },
  ),
  store_memory: ofServer(
    {
      check: 'limit',
      fault: 'memory',
      title: { en: 'is out of memory', zh: '内存耗尽' },
      advice: {
        en: 'Find what fills the memory of {server}. Remove it, or raise the limit.',
        zh: '查明是什么占满了 {server} 的内存，将其清理或提高上限。',
      },
    },
    { en: 'cannot write to {server}, which is out of memory', zh: '无法写入内存耗尽的 {server}' },
  ),
  login_refused: {
    ...ofServer(
      {
        check: 'mismatch',
        fault: 'errors',
        title: { en: 'is refusing the login of {client}', zh: '拒绝 {client} 登录' },
        advice: {
          en: 'Compare the credentials of {client} with its account on {server}. One of them may have been rotated.',
          zh: '核对 {client} 的凭据与它在 {server} 上的账号，其中一方可能已被轮换。',
        },
      },
      { en: 'cannot log in to {server}', zh: '无法登录 {server}' },
    ),
    needsPeer: true,
  },
  no_database: {
    client: {
      check: 'mismatch',
      fault: 'errors',
      title: { en: 'is asking for a database that does not exist', zh: '访问的数据库不存在' },
      advice: {
        en: 'Check the name of the database in the settings of {client}, and whether it was dropped or renamed.',
        zh: '检查 {client} 配置中的数据库名，以及该数据库是否被删除或改名。',
      },
    },
  },
  certificate: {
    server: {
      check: 'mismatch',
      fault: 'errors',
      title: { en: 'is showing a certificate that {client} rejects', zh: '证书被 {client} 拒绝' },
      advice: checkCertificate,
    },
    client: {
      check: 'mismatch',
      fault: 'errors',
      title: { en: 'is rejecting the certificate of {server}', zh: '拒绝 {server} 的证书' },
      advice: checkCertificate,
    },
  },
  permission: {
    isLocal: true,
    weak: true,
    client: {
      check: 'mismatch',
      fault: 'errors',
      title: { en: 'is denied a permission', zh: '权限被拒绝' },
      advice: {
        en: 'Check the rights of {client} to what the error names, and who last changed them.',
        zh: '检查 {client} 对错误信息所指对象的权限，以及最近是谁更改了这些权限。',
      },
    },
  },
  disk_full: {
    isLocal: true,
    client: freeDisk,
    fromStore: ofServer(freeDisk, {
      en: 'cannot write to {server}, which is out of disk space',
      zh: '无法写入磁盘已满的 {server}',
    }),
  },
  read_only_files: {
    isLocal: true,
    client: {
      check: 'limit',
      fault: 'errors',
      title: { en: 'is writing to a read-only file system', zh: '写入只读文件系统' },
      advice: {
        en: 'Check how the volume of {client} is mounted. The kernel remounts one as read-only after disk errors.',
        zh: '检查 {client} 的存储卷是如何挂载的。磁盘出错后，内核会将其重新挂载为只读。',
      },
    },
  },
  out_of_memory: {
    isLocal: true,
    felt: ['slow', 'failing'],
    client: {
      check: 'limit',
      fault: 'memory',
      title: { en: 'is out of memory', zh: '内存耗尽' },
      advice: {
        en: 'Take a heap profile of {client}, then restart it or raise its limit.',
        zh: '采集 {client} 的堆快照，然后重启或提高其内存上限。',
      },
    },
  },
};
