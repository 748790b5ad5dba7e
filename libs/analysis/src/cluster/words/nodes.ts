import type { FaultWording } from './wording';

export const NODES = {
  kubelet_silent: {
    check: 'down',
    fault: 'down',
    title: { en: 'has a kubelet that has stopped reporting', zh: 'kubelet 已停止上报' },
    reason: {
      en: 'The kubelet on the node {node} has stopped reporting, so the node is not ready and its pods get no traffic.',
      zh: '{node} 上的 kubelet 已停止上报，节点未就绪，其上的 Pod 收不到流量。',
    },
    advice: {
      en: 'Check that the machine is up and reaches the API server. Then run "systemctl status kubelet" on it, and start the kubelet if it has stopped.',
      zh: '检查该机器是否在线且能访问 API Server，然后在其上运行 “systemctl status kubelet”，若已停止则启动它。',
    },
  },
  runtime_down: {
    check: 'down',
    fault: 'down',
    title: { en: 'has a container runtime that is down', zh: '容器运行时已停止' },
    reason: {
      en: 'The container runtime on the node {node} does not answer, so no container can start there: {why}',
      zh: '{node} 上的容器运行时无响应，容器无法在该节点启动：{why}',
    },
    advice: {
      en: "On the node, check and restart the runtime's service (containerd or crio).",
      zh: '在该节点上检查并重启容器运行时服务（containerd 或 crio）。',
    },
  },
  node_network: {
    check: 'down',
    fault: 'down',
    title: { en: 'has a pod network that does not work', zh: 'Pod 网络不可用' },
    reason: {
      en: 'The network plugin on the node {node} cannot give pods a network: {why}',
      zh: '{node} 上的网络插件无法为 Pod 提供网络：{why}',
    },
    advice: {
      en: "Check the network plugin's pod on {node}, and that its range has free addresses.",
      zh: '检查 {node} 上网络插件的 Pod，以及其地址段是否还有空闲地址。',
    },
  },
  node_disk_pressure: {
    check: 'limit',
    fault: 'capacity',
    title: { en: 'has a nearly full disk', zh: '磁盘即将写满' },
    reason: {
      en: 'The node {node} is under disk pressure, so it evicts pods and takes no new ones.',
      zh: '{node} 存在磁盘压力，会驱逐 Pod 且不再接收新 Pod。',
    },
    advice: {
      en: 'Free or enlarge its disk. Images, logs and emptyDir volumes are what usually fills it.',
      zh: '清理或扩容其磁盘。占用空间的通常是镜像、日志和 emptyDir 卷。',
    },
  },
  node_memory_pressure: {
    check: 'limit',
    fault: 'memory',
    title: { en: 'is running out of memory', zh: '内存即将耗尽' },
    reason: {
      en: 'The node {node} is under memory pressure, so it evicts pods.',
      zh: '{node} 存在内存压力，会驱逐 Pod。',
    },
    advice: {
      en: 'Find the pods that use far more memory than they request, and raise their requests.',
      zh: '找出内存用量远超 requests 的 Pod，并调高其 requests。',
    },
  },
  node_pid_pressure: {
    check: 'limit',
    fault: 'capacity',
    title: { en: 'is running out of process IDs', zh: '进程 ID 即将耗尽' },
    reason: {
      en: 'The node {node} is under PID pressure, so it evicts pods and takes no new ones.',
      zh: '{node} 存在 PID 压力，会驱逐 Pod 且不再接收新 Pod。',
    },
    advice: {
      en: "Find the pod that keeps making processes or threads, and set the kubelet's podPidsLimit.",
      zh: '找出不断创建进程或线程的 Pod，并设置 kubelet 的 podPidsLimit。',
    },
  },
  node_problem: {
    check: 'down',
    fault: 'down',
    title: { en: 'is not healthy', zh: '节点异常' },
    reason: { en: 'The node {node} reports that it is not healthy: {why}', zh: '{node} 报告自身异常：{why}' },
    advice: {
      en: "Drain the node, and read its kubelet's and kernel's logs.",
      zh: '排空该节点，并查看其 kubelet 和内核日志。',
    },
  },
  node_evicts: {
    check: 'limit',
    fault: 'capacity',
    title: { en: 'is evicting pods', zh: '正在驱逐 Pod' },
    reason: { en: 'The node {node} has evicted pods: {why}', zh: '{node} 驱逐了 Pod：{why}' },
    advice: {
      en: 'Give its pods requests that match what they use, so that the node is not overfilled.',
      zh: '让其上 Pod 的 requests 与实际用量相符，避免节点超载。',
    },
  },
  node_breaks_pods: {
    check: 'down',
    fault: 'down',
    title: { en: 'is the only node on which these pods fail', zh: 'Pod 只在该节点上失败' },
    reason: {
      en: 'The node {node} calls itself ready, but several workloads fail there and nowhere else.',
      zh: '{node} 自称就绪，但多个工作负载只在该节点上失败。',
    },
    advice: {
      en: "Cordon the node and delete the failing pods, so that they move. Then check its network and its kubelet's log.",
      zh: '封锁该节点并删除失败的 Pod 使其迁移，然后检查其网络和 kubelet 日志。',
    },
  },
  scheduler_silent: {
    check: 'down',
    fault: 'down',
    title: { en: 'is not placing pods: the scheduler is not running', zh: '调度器未运行' },
    reason: {
      en: 'The scheduler is not placing pods: a pod of {workload} is Pending, and has no scheduling event at all.',
      zh: '调度器没有在调度 Pod：{workload} 的 Pod 处于 Pending，且没有任何调度事件。',
    },
    advice: {
      en: 'Check kube-scheduler on the control plane, and its manifest in /etc/kubernetes/manifests. On a managed cluster, ask the provider.',
      zh: '检查控制平面上的 kube-scheduler 及其在 /etc/kubernetes/manifests 中的清单。托管集群请联系云厂商。',
    },
  },
  controller_manager_silent: {
    check: 'down',
    fault: 'down',
    title: { en: 'is not acting on changes: the controller manager is not running', zh: '控制器管理器未运行' },
    reason: {
      en: 'The controller manager is not acting: it has not seen the last change to {workload}.',
      zh: '控制器管理器没有在工作：它尚未处理 {workload} 的最近一次变更。',
    },
    advice: {
      en: 'Check kube-controller-manager on the control plane. On a managed cluster, ask the provider.',
      zh: '检查控制平面上的 kube-controller-manager。托管集群请联系云厂商。',
    },
  },
} satisfies Record<string, FaultWording>;
