import type { FaultWording } from './wording';

export const STARTING = {
  image_not_found: {
    check: 'mismatch',
    fault: 'release',
    title: { en: 'needs an image that does not exist', zh: '镜像不存在' },
    reason: {
      en: '{workload} cannot start: the image {image} does not exist in its registry.',
      zh: '{workload} 无法启动：镜像 {image} 在仓库中不存在。',
    },
    advice: {
      en: 'Set the image of the container {container} to a name and tag that exist, or push this one.',
      zh: '把容器 {container} 的 image 改为已有的名称和标签，或推送该镜像。',
    },
  },
  image_missing_or_private: {
    check: 'mismatch',
    fault: 'release',
    title: { en: 'needs an image that does not exist, or is private', zh: '镜像不存在或为私有' },
    reason: {
      en: '{workload} cannot start: {registry} says that the repository of the image {image} does not exist, or needs credentials.',
      zh: '{workload} 无法启动：{registry} 表示镜像 {image} 的仓库不存在或需要凭据。',
    },
    advice: {
      en: 'Check the spelling of the image of the container {container}. If it is right, add a login for {registry} to imagePullSecrets.',
      zh: '检查容器 {container} 的 image 拼写。若无误，请在 imagePullSecrets 中添加 {registry} 的凭据。',
    },
  },
  image_name_invalid: {
    check: 'mismatch',
    fault: 'release',
    title: { en: 'has an image name that is not valid', zh: '镜像名称无效' },
    reason: {
      en: '{workload} cannot start: "{image}" is not a valid image name.',
      zh: '{workload} 无法启动：“{image}” 不是有效的镜像名称。',
    },
    advice: {
      en: 'Set the image of the container {container} to the form registry/name:tag, with the name in lower case.',
      zh: '把容器 {container} 的 image 写成 registry/name:tag 的形式，名称须为小写。',
    },
  },
  image_never_pulled: {
    check: 'mismatch',
    fault: 'release',
    title: { en: 'needs an image that is not on the node', zh: '节点上没有其镜像' },
    reason: {
      en: '{workload} cannot start: the image {image} is not on {node}, and its pull policy is Never.',
      zh: '{workload} 无法启动：{node} 上没有镜像 {image}，且拉取策略为 Never。',
    },
    advice: {
      en: 'Change imagePullPolicy of the container {container} from Never to IfNotPresent.',
      zh: '把容器 {container} 的 imagePullPolicy 从 Never 改为 IfNotPresent。',
    },
  },
  image_platform: {
    check: 'mismatch',
    fault: 'release',
    title: { en: 'has an image for another architecture', zh: '镜像的 CPU 架构不符' },
    reason: {
      en: "{workload} cannot start: the image {image} was not built for its node's architecture.",
      zh: '{workload} 无法启动：镜像 {image} 不是为所在节点的架构构建的。',
    },
    advice: {
      en: "Build the image for the node's platform, or select nodes by kubernetes.io/arch.",
      zh: '为节点的平台构建镜像，或通过 kubernetes.io/arch 选择节点。',
    },
  },
  image_no_space: {
    check: 'limit',
    fault: 'capacity',
    title: { en: 'is on a node with no space for its image', zh: '节点没有空间存放镜像' },
    reason: {
      en: '{workload} cannot start: {node} has no disk space left for the image {image}.',
      zh: '{workload} 无法启动：{node} 没有足够的磁盘空间存放镜像 {image}。',
    },
    advice: { en: 'Free or enlarge the disk of {node}.', zh: '清理或扩容 {node} 的磁盘。' },
  },
  pull_secret_missing: {
    check: 'mismatch',
    fault: 'release',
    title: { en: 'has no credentials for its registry', zh: '缺少镜像仓库凭据' },
    reason: {
      en: '{workload} cannot start: {registry} wants credentials for the image {image}, and the pod has no image pull secret.',
      zh: '{workload} 无法启动：{registry} 要求凭据才能拉取镜像 {image}，而 Pod 没有镜像拉取 Secret。',
    },
    advice: {
      en: 'Add a Secret with a login for {registry} to imagePullSecrets. A registry answers the same for a misspelt repository, so check the name too.',
      zh: '在 imagePullSecrets 中添加含 {registry} 凭据的 Secret。仓库名拼错时也会得到同样的回复，请一并检查。',
    },
  },
  image_unauthorized: {
    check: 'mismatch',
    fault: 'release',
    title: { en: 'has credentials that its registry refuses', zh: '镜像仓库拒绝其凭据' },
    reason: {
      en: '{workload} cannot start: its pull secret {pullSecrets} does not authorize it to pull the image {image}.',
      zh: '{workload} 无法启动：其拉取 Secret {pullSecrets} 无权拉取镜像 {image}。',
    },
    advice: {
      en: 'Check that {pullSecrets} exists in {namespace}, and holds a login for {registry} that has not expired.',
      zh: '检查 {pullSecrets} 是否存在于 {namespace}，且包含未过期的 {registry} 凭据。',
    },
  },
  registry_dns: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'cannot find the registry {registry} in DNS', zh: '无法解析镜像仓库 {registry}' },
    reason: {
      en: '{workload} cannot start: the DNS lookup of {registry}, the registry of its image {image}, fails.',
      zh: '{workload} 无法启动：其镜像 {image} 所在仓库 {registry} 的 DNS 解析失败。',
    },
    advice: {
      en: 'Correct the host {registry} in the image of the container {container}. If it is right, check DNS on the node {node}.',
      zh: '修正容器 {container} 的 image 中的主机名 {registry}。若无误，请检查节点 {node} 的 DNS。',
    },
  },
  registry_unreachable: {
    check: 'down',
    fault: 'down',
    title: { en: 'gets no answer from the registry {registry}', zh: '镜像仓库 {registry} 无响应' },
    reason: {
      en: '{workload} cannot start: {registry}, the registry of its image {image}, cannot be reached.',
      zh: '{workload} 无法启动：无法连接其镜像 {image} 所在的仓库 {registry}。',
    },
    advice: {
      en: 'Check that {registry} is up, and that the node {node} may reach it.',
      zh: '检查 {registry} 是否正常，以及节点 {node} 能否访问它。',
    },
  },
  registry_rate_limit: {
    check: 'limit',
    fault: 'capacity',
    title: { en: 'has hit the pull limit of the registry {registry}', zh: '镜像仓库 {registry} 限流' },
    reason: {
      en: '{workload} cannot start: {registry} refuses to send the image {image}, because its rate limit is reached.',
      zh: '{workload} 无法启动：已触发 {registry} 的限流，无法拉取镜像 {image}。',
    },
    advice: {
      en: 'Add a login for {registry} to imagePullSecrets, or pull through a mirror.',
      zh: '在 imagePullSecrets 中添加 {registry} 的凭据，或改用镜像加速源。',
    },
  },
  registry_tls: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'does not trust the certificate of {registry}', zh: '{registry} 的证书不受信任' },
    reason: {
      en: '{workload} cannot start: the TLS handshake with {registry}, the registry of its image {image}, fails.',
      zh: '{workload} 无法启动：与其镜像 {image} 所在仓库 {registry} 的 TLS 握手失败。',
    },
    advice: {
      en: "Renew the registry's certificate, or give its CA to the nodes' container runtime.",
      zh: '更新仓库的证书，或把其 CA 配置到节点的容器运行时。',
    },
  },
  image_not_pulled: {
    check: 'down',
    fault: 'release',
    title: { en: 'cannot pull its image', zh: '镜像拉取失败' },
    reason: {
      en: '{workload} cannot start: the image {image} cannot be pulled, and the event that said why is gone.',
      zh: '{workload} 无法启动：无法拉取镜像 {image}，且说明原因的事件已不存在。',
    },
    advice: {
      en: 'Check the image of the container {container}, by pulling it yourself.',
      zh: '手动拉取容器 {container} 的镜像以查明原因。',
    },
  },
  secret_missing: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'needs the Secret {name}, which does not exist', zh: 'Secret {name} 不存在' },
    reason: {
      en: '{workload} cannot start: it needs the Secret {name}, which is missing from {namespace}.',
      zh: '{workload} 无法启动：它需要的 Secret {name} 在 {namespace} 中不存在。',
    },
    advice: {
      en: 'Create the Secret {name}, or change the pod template to name one that exists.',
      zh: '创建 Secret {name}，或在 Pod 模板中改用已有的 Secret。',
    },
  },
  config_map_missing: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'needs the ConfigMap {name}, which does not exist', zh: 'ConfigMap {name} 不存在' },
    reason: {
      en: '{workload} cannot start: it needs the ConfigMap {name}, which is missing from {namespace}.',
      zh: '{workload} 无法启动：它需要的 ConfigMap {name} 在 {namespace} 中不存在。',
    },
    advice: {
      en: 'Create the ConfigMap {name}, or change the pod template to name one that exists.',
      zh: '创建 ConfigMap {name}，或在 Pod 模板中改用已有的 ConfigMap。',
    },
  },
  config_map_misnamed: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'needs the ConfigMap {name}, which does not exist', zh: 'ConfigMap {name} 不存在' },
    reason: {
      en: '{workload} cannot start: it needs the ConfigMap {name}, which is missing. There is one called {meant}.',
      zh: '{workload} 无法启动：它需要的 ConfigMap {name} 不存在。现有一个名为 {meant} 的 ConfigMap。',
    },
    advice: { en: 'Change {name} to {meant} in the pod template.', zh: '在 Pod 模板中把 {name} 改为 {meant}。' },
  },
  key_missing: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'needs the key {key}, which the {kind} {name} lacks', zh: '{kind} {name} 缺少键 {key}' },
    reason: {
      en: '{workload} cannot start: it needs the key {key}, which is missing from the {kind} {name}.',
      zh: '{workload} 无法启动：它需要的键 {key} 在 {kind} {name} 中不存在。',
    },
    advice: {
      en: 'Add {key} to {name}, or change the reference to one of the keys that it has.',
      zh: '在 {name} 中添加 {key}，或改为引用其已有的键。',
    },
  },
  command_not_found: {
    check: 'mismatch',
    fault: 'release',
    title: { en: 'runs a command that is not in its image', zh: '镜像中没有其启动命令' },
    reason: {
      en: '{workload} cannot start: the command {program} of the container {container} is not found in its image.',
      zh: '{workload} 无法启动：容器 {container} 的命令 {program} 在镜像中不存在。',
    },
    advice: {
      en: "Change command from {program} to a program that the image has, or remove it to use the image's own.",
      zh: '把 command 从 {program} 改为镜像中已有的程序，或删除它以使用镜像的默认命令。',
    },
  },
  runs_as_root: {
    check: 'mismatch',
    fault: 'release',
    title: { en: 'forbids running as root, which its image does', zh: '镜像以 root 运行，但配置禁止' },
    reason: {
      en: '{workload} cannot start: the container {container} has runAsNonRoot, and its image does not name a numeric user other than root.',
      zh: '{workload} 无法启动：容器 {container} 设置了 runAsNonRoot，而其镜像未指定非 root 的数字用户。',
    },
    advice: {
      en: 'Set securityContext.runAsUser to a user other than 0.',
      zh: '把 securityContext.runAsUser 设为非 0 的用户。',
    },
  },
  container_refused: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'cannot start its container', zh: '容器无法启动' },
    reason: {
      en: 'The container {container} of {workload} cannot be started: {why}',
      zh: '{workload} 的容器 {container} 无法启动：{why}',
    },
    advice: { en: 'Change what the message names in the pod template.', zh: '按提示修改 Pod 模板。' },
  },
  oom_at_start: {
    check: 'limit',
    fault: 'memory',
    title: { en: 'has a memory limit too low to start', zh: '内存上限过低，无法启动' },
    reason: {
      en: '{workload} is OOM-killed before it starts: the memory limit of the container {container} is only {limit}.',
      zh: '{workload} 在启动前就因内存不足被终止：容器 {container} 的内存上限只有 {limit}。',
    },
    advice: {
      en: 'Raise resources.limits.memory from {limit} to what the program needs. Check the unit: m is a thousandth of a byte, and Mi a mebibyte.',
      zh: '把 resources.limits.memory 从 {limit} 调高到程序所需的大小。注意单位：m 是千分之一字节，Mi 才是兆字节。',
    },
  },
  mount_failed: {
    check: 'down',
    fault: 'down',
    title: { en: 'cannot mount a volume', zh: '存储卷挂载失败' },
    reason: {
      en: '{workload} cannot start, because a volume cannot be mounted: {why}',
      zh: '{workload} 无法启动，因为存储卷挂载失败：{why}',
    },
    advice: {
      en: 'Fix what the message names, in the volume or in its driver. The kubelet retries by itself.',
      zh: '按提示修复存储卷或其驱动，kubelet 会自动重试。',
    },
  },
  volume_in_use: {
    check: 'contention',
    fault: 'down',
    title: { en: 'needs a volume that is attached to another node', zh: '存储卷已挂接到其他节点' },
    reason: {
      en: '{workload} cannot start, because its volume is still attached to another node: {why}',
      zh: '{workload} 无法启动，因为其存储卷仍挂接在其他节点上：{why}',
    },
    advice: {
      en: 'Stop the pod that holds the volume. A Deployment with a ReadWriteOnce volume needs strategy.type Recreate.',
      zh: '停止占用该存储卷的 Pod。使用 ReadWriteOnce 存储卷的 Deployment 需要把 strategy.type 设为 Recreate。',
    },
  },
  sandbox_failed: {
    check: 'down',
    fault: 'down',
    title: { en: 'cannot get a sandbox for its pod', zh: '无法创建 Pod 沙箱' },
    reason: {
      en: "{workload} cannot start, because the runtime cannot make its pod's sandbox: {why}",
      zh: '{workload} 无法启动，因为容器运行时无法创建 Pod 沙箱：{why}',
    },
    advice: {
      en: 'Fix what the message names, in the pod template or on the node.',
      zh: '按提示修复 Pod 模板或节点。',
    },
  },
  not_started: {
    check: 'down',
    fault: 'down',
    title: { en: 'has a pod that does not start', zh: 'Pod 未启动' },
    reason: {
      en: 'A pod of {workload} has been on {node} for over 10 minutes without starting, and no event says why.',
      zh: '{workload} 的一个 Pod 已调度到 {node} 超过 10 分钟仍未启动，且没有事件说明原因。',
    },
    advice: {
      en: "Read the pod's events, and the kubelet's log on {node}.",
      zh: '查看该 Pod 的事件，以及 {node} 上 kubelet 的日志。',
    },
  },
} satisfies Record<string, FaultWording>;
