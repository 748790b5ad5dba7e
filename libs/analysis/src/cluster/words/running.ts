import type { FaultWording } from './wording';

export const RUNNING = {
  oom_killed: {
    check: 'limit',
    fault: 'memory',
    title: { en: 'is being killed at its memory limit', zh: '因达到内存上限被终止' },
    reason: {
      en: 'The container {container} of {workload} is OOM-killed: it runs out of memory at its limit of {limit}.',
      zh: '{workload} 的容器 {container} 因达到内存上限 {limit} 而被 OOM 终止。',
    },
    advice: {
      en: 'Raise resources.limits.memory from {limit}; the command doubles it. If it then fills again, look for a leak.',
      zh: '调高 resources.limits.memory（现为 {limit}），下面的命令会将其加倍。若再次耗尽，请排查内存泄漏。',
    },
  },
  oom_without_limit: {
    check: 'limit',
    fault: 'memory',
    title: { en: 'was killed when its node ran out of memory', zh: '因节点内存耗尽被终止' },
    reason: {
      en: 'The container {container} of {workload} is OOM-killed. It has no memory limit, so its node, {node}, ran out of memory.',
      zh: '{workload} 的容器 {container} 被 OOM 终止。它没有内存上限，因此是 {node} 的内存耗尽了。',
    },
    advice: {
      en: 'Set resources.requests.memory to what it uses, so that it gets a node with room, and give it a limit.',
      zh: '把 resources.requests.memory 设为其实际用量，使其调度到有余量的节点，并设置上限。',
    },
  },
  heap_exhausted: {
    check: 'limit',
    fault: 'memory',
    title: { en: 'has filled its heap', zh: '堆内存耗尽' },
    reason: {
      en: 'The container {container} of {workload} runs out of memory in its own heap: {line}',
      zh: '{workload} 的容器 {container} 堆内存耗尽：{line}',
    },
    advice: {
      en: "Raise the runtime's heap size, and resources.limits.memory with it.",
      zh: '调高运行时的堆大小，并相应调高 resources.limits.memory。',
    },
  },
  evicted: {
    check: 'limit',
    fault: 'capacity',
    title: { en: 'is being evicted for its use of storage', zh: '因存储用量被驱逐' },
    reason: { en: 'Pods of {workload} are evicted: {why}', zh: '{workload} 的 Pod 被驱逐：{why}' },
    advice: {
      en: "Raise the ephemeral-storage limit or the emptyDir's sizeLimit, or write less to local disk.",
      zh: '调高 ephemeral-storage 上限或 emptyDir 的 sizeLimit，或减少对本地磁盘的写入。',
    },
  },
  probe_port: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'has a {probe} probe on the wrong port', zh: '{probe} 探针端口错误' },
    reason: {
      en: 'The {probe} probe of {workload} asks port {port}, but its container {container} listens on {ports}, so the probe cannot succeed.',
      zh: '{workload} 的 {probe} 探针访问端口 {port}，而容器 {container} 监听的是 {ports}，因此探针不可能成功。',
    },
    advice: {
      en: 'Change the port of {field} from {port} to {ports}.',
      zh: '把 {field} 的端口从 {port} 改为 {ports}。',
    },
  },
  probe_protocol: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'has a {probe} probe with the wrong protocol', zh: '{probe} 探针协议错误' },
    reason: {
      en: 'The {probe} probe of {workload} ({target}) speaks {action}, and its container {container} answers there in another protocol, so the probe cannot succeed.',
      zh: '{workload} 的 {probe} 探针（{target}）使用 {action}，而容器 {container} 在该端口使用另一种协议，因此探针不可能成功。',
    },
    advice: {
      en: 'Change {field} from {action} to what the port serves: grpc, httpGet with the right scheme, or tcpSocket.',
      zh: '把 {field} 从 {action} 改为该端口实际使用的协议：grpc、scheme 正确的 httpGet 或 tcpSocket。',
    },
  },
  probe_path: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'has a {probe} probe on the wrong path', zh: '{probe} 探针路径错误' },
    reason: {
      en: 'The {probe} probe of {workload} asks for the path {path}, which its container {container} answers with {status}.',
      zh: '{workload} 的 {probe} 探针请求路径 {path}，容器 {container} 返回 {status}。',
    },
    advice: {
      en: 'Change httpGet.path of {field} from {path} to a health endpoint that needs no login.',
      zh: '把 {field} 的 httpGet.path 从 {path} 改为无需登录的健康检查路径。',
    },
  },
  probe_command: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'lacks the command of its {probe} probe', zh: '{probe} 探针的命令不存在' },
    reason: {
      en: 'The {probe} probe of {workload} runs a command that is not found in its container {container}.',
      zh: '{workload} 的 {probe} 探针所执行的命令在容器 {container} 中不存在。',
    },
    advice: {
      en: 'Change exec.command of {field} to a program that the image has.',
      zh: '把 {field} 的 exec.command 改为镜像中已有的程序。',
    },
  },
  probe_too_early: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'is killed by its {probe} probe before it is up', zh: '{probe} 探针在其启动完成前将其终止' },
    reason: {
      en: 'The {probe} probe of {workload} ({target}) kills the container {container} before it answers: with an initial delay of {delay} s, it is given about {allowed} s to start.',
      zh: '{workload} 的 {probe} 探针（{target}）在容器 {container} 能够响应前就将其终止：初始延迟为 {delay} 秒，留给启动的时间约为 {allowed} 秒。',
    },
    advice: {
      en: 'Give it longer than {allowed} s: raise initialDelaySeconds or failureThreshold of {field}. If it used to start in time, see what it waits for.',
      zh: '调高 {field} 的 initialDelaySeconds 或 failureThreshold，使启动时间超过 {allowed} 秒。若以前能按时启动，请查看它在等待什么。',
    },
  },
  probe_kills: {
    check: 'down',
    fault: 'down',
    title: { en: 'is being restarted by its {probe} probe', zh: '被 {probe} 探针重启' },
    reason: {
      en: 'The container {container} of {workload} fails its {probe} probe ({target}, with a timeout of {timeout} s), and is restarted for it.',
      zh: '{workload} 的容器 {container} 未通过 {probe} 探针（{target}，超时 {timeout} 秒），因而被重启。',
    },
    advice: {
      en: 'Find out why it stops answering. If it is only busy, raise timeoutSeconds of {field} from {timeout}, or its CPU limit.',
      zh: '查明它为何停止响应。若只是繁忙，请调高 {field} 的 timeoutSeconds（现为 {timeout}）或其 CPU 上限。',
    },
  },
  probe_delayed: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'has a readiness probe that starts too late', zh: '就绪探针开始得太晚' },
    reason: {
      en: '{workload} runs but gets no traffic: the readiness probe of its container {container} has an initial delay of {delay} s.',
      zh: '{workload} 正在运行但收不到流量：容器 {container} 的就绪探针初始延迟为 {delay} 秒。',
    },
    advice: {
      en: 'Lower initialDelaySeconds of readinessProbe from {delay} to the time that it needs to start.',
      zh: '把 readinessProbe 的 initialDelaySeconds 从 {delay} 调低到实际启动所需的时间。',
    },
  },
  not_ready: {
    check: 'down',
    fault: 'down',
    title: { en: 'fails its readiness probe', zh: '未通过就绪探针' },
    reason: {
      en: 'The container {container} of {workload} runs, but fails its readiness probe ({target}). Its log does not say why.',
      zh: '{workload} 的容器 {container} 正在运行，但未通过就绪探针（{target}），日志中没有说明原因。',
    },
    advice: {
      en: 'Ask {target} yourself, and check what that health check depends on.',
      zh: '手动访问 {target}，并检查该健康检查依赖的内容。',
    },
  },
  init_stuck: {
    check: 'down',
    fault: 'down',
    title: { en: 'has an init container that does not finish', zh: 'Init 容器一直未结束' },
    reason: {
      en: '{workload} does not start, because its init container {container} does not finish.',
      zh: '{workload} 无法启动，因为其 Init 容器 {container} 一直未结束。',
    },
    advice: { en: 'See what it is waiting for.', zh: '查看它在等待什么。' },
  },
  crashing: {
    check: 'down',
    fault: 'errors',
    title: { en: 'keeps crashing', zh: '反复崩溃' },
    reason: {
      en: 'The container {container} of {workload} crashes with exit code {exitCode}. It last said: {line}',
      zh: '{workload} 的容器 {container} 崩溃，退出码 {exitCode}。最后的输出：{line}',
    },
    advice: { en: 'Read the log of the run that crashed.', zh: '查看崩溃那次运行的日志。' },
  },
  crashing_silently: {
    check: 'down',
    fault: 'errors',
    title: { en: 'keeps crashing', zh: '反复崩溃' },
    reason: {
      en: 'The container {container} of {workload} crashes with exit code {exitCode}, and no log of it could be read.',
      zh: '{workload} 的容器 {container} 崩溃，退出码 {exitCode}，且未能读到其日志。',
    },
    advice: {
      en: 'Check its command and arguments, and try its log again.',
      zh: '检查其命令和参数，并再次尝试查看日志。',
    },
  },
  exits_at_once: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'keeps exiting and being restarted', zh: '程序退出后被反复重启' },
    reason: {
      en: 'The container {container} of {workload} ends with exit code 0, and Kubernetes keeps restarting it.',
      zh: '{workload} 的容器 {container} 以退出码 0 结束，Kubernetes 不断重启它。',
    },
    advice: {
      en: 'Give it a command that stays in the foreground, or run it as a Job.',
      zh: '让其命令保持在前台运行，或改用 Job。',
    },
  },
  permission_denied: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'is denied a permission', zh: '权限不足' },
    reason: {
      en: 'The container {container} of {workload} fails for lack of a permission: {line}',
      zh: '{workload} 的容器 {container} 因权限不足而失败：{line}',
    },
    advice: {
      en: "Give its user ({user}) access to what the log names: set securityContext.runAsUser or fsGroup, or change the files' owner. Its mounts: {mounts}.",
      zh: '让其用户（{user}）有权访问日志中提到的对象：设置 securityContext.runAsUser 或 fsGroup，或修改文件属主。其挂载点：{mounts}。',
    },
  },
  read_only_files: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'writes to a read-only file system', zh: '向只读文件系统写入' },
    reason: {
      en: 'The container {container} of {workload} writes to a read-only file system: {line}',
      zh: '{workload} 的容器 {container} 试图写入只读文件系统：{line}',
    },
    advice: {
      en: 'Mount an emptyDir at that path, or take readOnly off its mount. Its mounts: {mounts}.',
      zh: '在该路径挂载 emptyDir，或去掉挂载的 readOnly。其挂载点：{mounts}。',
    },
  },
  disk_full: {
    check: 'limit',
    fault: 'capacity',
    title: { en: 'has a full disk', zh: '磁盘已满' },
    reason: {
      en: 'The container {container} of {workload} has no disk space left: {line}',
      zh: '{workload} 的容器 {container} 磁盘空间耗尽：{line}',
    },
    advice: {
      en: 'Enlarge the volume, or free space on it. Its mounts: {mounts}.',
      zh: '扩容存储卷或清理空间。其挂载点：{mounts}。',
    },
  },
  certificate_rejected: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'fails on a certificate', zh: '证书校验失败' },
    reason: {
      en: 'The container {container} of {workload} fails on a TLS certificate: {line}',
      zh: '{workload} 的容器 {container} 因 TLS 证书问题而失败：{line}',
    },
    advice: {
      en: 'Renew the certificate that the line names, or give the container its CA.',
      zh: '更新日志中提到的证书，或为容器配置其 CA。',
    },
  },
  setting_missing: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'is missing a setting', zh: '缺少配置项' },
    reason: {
      en: 'The container {container} of {workload} is missing an environment variable or setting: {line}',
      zh: '{workload} 的容器 {container} 缺少环境变量或配置项：{line}',
    },
    advice: {
      en: 'Add it to env, or bind the Secret or ConfigMap that holds it with envFrom.',
      zh: '把它加入 env，或通过 envFrom 绑定包含它的 Secret 或 ConfigMap。',
    },
  },
  port_conflict: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'has two containers that want port {port}', zh: '两个容器争用端口 {port}' },
    reason: {
      en: 'The containers {container} and {other} of {workload} have a port conflict: both listen on {port}, so {container} finds the address already in use.',
      zh: '{workload} 的容器 {container} 与 {other} 端口冲突：两者都监听 {port}，因此 {container} 报告地址已被占用。',
    },
    advice: {
      en: 'The containers of a pod share their ports. Move one of them off {port}.',
      zh: '同一 Pod 的容器共用端口，请让其中一个改用 {port} 以外的端口。',
    },
  },
  port_in_use: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'finds its port already in use', zh: '端口已被占用' },
    reason: {
      en: 'The container {container} of {workload} has a port conflict, and finds its address already in use: {line}',
      zh: '{workload} 的容器 {container} 端口冲突，地址已被占用：{line}',
    },
    advice: {
      en: "Give it another port than the pod's sidecars use, or with hostNetwork than the node's programs use.",
      zh: '改用 Pod 中其他容器未占用的端口；若使用 hostNetwork，还需避开节点上的程序。',
    },
  },
  login_refused: {
    check: 'mismatch',
    fault: 'errors',
    title: { en: 'has its login refused', zh: '登录被拒绝' },
    reason: {
      en: 'The credentials of {workload} are refused by a server that it needs: {line}',
      zh: '{workload} 的凭据被其依赖的服务端拒绝：{line}',
    },
    advice: {
      en: 'Compare the user and password in its variables and their Secret with what the server expects. Pods read a changed Secret only when they restart.',
      zh: '核对其环境变量及对应 Secret 中的用户名和密码是否与服务端一致。Secret 变更后，Pod 需重启才会读取。',
    },
  },
  database_missing: {
    check: 'mismatch',
    fault: 'errors',
    title: { en: 'asks for a database that does not exist', zh: '数据库不存在' },
    reason: {
      en: '{workload} asks for a database that its server does not have: {line}',
      zh: '{workload} 访问的数据库在服务端不存在：{line}',
    },
    advice: {
      en: "Correct the database's name in its settings, or create the database.",
      zh: '修正其配置中的数据库名，或创建该数据库。',
    },
  },
  connections_exhausted: {
    check: 'limit',
    fault: 'capacity',
    title: { en: 'is out of database connections', zh: '数据库连接已耗尽' },
    reason: {
      en: 'The database that {client} uses has too many connections, and refuses more: {line}',
      zh: '{client} 使用的数据库连接数已达上限，拒绝新的连接：{line}',
    },
    advice: {
      en: "Find which clients hold the connections. Shrink their pools, or raise the server's limit (max_connections).",
      zh: '查明哪些客户端占用了连接，缩小其连接池，或调高服务端上限（max_connections）。',
    },
  },
  store_read_only: {
    check: 'mismatch',
    fault: 'errors',
    title: { en: 'is failing on a read-only database', zh: '数据库处于只读状态' },
    reason: {
      en: 'The database that {client} uses is in read-only mode, and refuses its writes: {line}',
      zh: '{client} 使用的数据库处于只读模式，拒绝其写入：{line}',
    },
    advice: {
      en: 'If this is the primary, turn its read-only setting off. If it is a replica, point {client} at the primary.',
      zh: '若它是主库，请关闭只读设置；若是从库，请让 {client} 改连主库。',
    },
  },
  cannot_connect: {
    check: 'down',
    fault: 'down',
    title: { en: 'cannot connect to {target}', zh: '无法连接 {target}' },
    reason: {
      en: '{workload} cannot connect to {target}, and no object shows why: {line}',
      zh: '{workload} 无法连接 {target}，且没有对象显示原因：{line}',
    },
    advice: {
      en: 'Check that {target} is the right address and port, and that the server there accepts connections.',
      zh: '检查 {target} 的地址和端口是否正确，以及该服务端是否接受连接。',
    },
  },
  cannot_connect_unnamed: {
    check: 'down',
    fault: 'down',
    title: { en: 'cannot connect to a server', zh: '无法连接其依赖' },
    reason: {
      en: '{workload} cannot connect to a server that it needs: {line}',
      zh: '{workload} 无法连接其依赖的服务端：{line}',
    },
    advice: {
      en: 'Check the host and port in its settings, and that the server there is up.',
      zh: '检查其配置中的主机和端口，以及该服务端是否正常。',
    },
  },
} satisfies Record<string, FaultWording>;
