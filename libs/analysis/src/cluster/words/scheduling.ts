import type { FaultWording } from './wording';

export const SCHEDULING = {
  node_selector: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'has a node selector that matches no node', zh: '没有节点匹配其 nodeSelector' },
    reason: {
      en: '{workload} cannot be scheduled: no node has the labels of its node selector, {wanted}.',
      zh: '{workload} 无法调度：没有节点带有其 nodeSelector 要求的标签 {wanted}。',
    },
    advice: {
      en: 'Change or remove nodeSelector {wanted}, or give a node those labels. What the nodes have for these keys: {offered}.',
      zh: '修改或删除 nodeSelector {wanted}，或给节点加上该标签。节点上这些键的现有取值：{offered}。',
    },
  },
  node_affinity: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'has a node affinity that matches no node', zh: '没有节点匹配其节点亲和性' },
    reason: {
      en: '{workload} cannot be scheduled: no node matches its required node affinity, {wanted}.',
      zh: '{workload} 无法调度：没有节点满足其必需的节点亲和性 {wanted}。',
    },
    advice: {
      en: 'Change affinity.nodeAffinity or make it preferred, or label a node to match {wanted}. What the nodes have for these keys: {offered}.',
      zh: '修改 affinity.nodeAffinity 或改为 preferred，或给节点加上满足 {wanted} 的标签。节点上这些键的现有取值：{offered}。',
    },
  },
  taint: {
    check: 'mismatch',
    fault: 'down',
    title: { en: "does not tolerate the nodes' taint", zh: '不容忍节点上的污点' },
    reason: {
      en: '{workload} cannot be scheduled: the nodes that it could use ({nodes}) have the taint {taints}, which it does not tolerate.',
      zh: '{workload} 无法调度：它可用的节点（{nodes}）带有它不容忍的污点 {taints}。',
    },
    advice: {
      en: 'Add a toleration for {taints}, or take the taint off a node.',
      zh: '为 {taints} 添加 toleration，或去掉某个节点上的该污点。',
    },
  },
  cordon: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'fits only nodes that are cordoned', zh: '可用节点均已被封锁' },
    reason: {
      en: '{workload} cannot be scheduled: every node that would fit it is cordoned ({nodes}).',
      zh: '{workload} 无法调度：能容纳它的节点都已被封锁（{nodes}）。',
    },
    advice: { en: 'If their maintenance is over, uncordon them.', zh: '如果维护已结束，请解除封锁。' },
  },
  request_too_large: {
    check: 'limit',
    fault: 'capacity',
    title: { en: 'requests more {resource} than any node has', zh: '请求的 {resource} 超过任何节点的容量' },
    reason: {
      en: '{workload} cannot be scheduled: a pod requests {request}, which is more {resource} than any node that it may use has ({most}).',
      zh: '{workload} 无法调度：单个 Pod 请求 {request} 的 {resource}，超过其可用节点的最大容量（{most}）。',
    },
    advice: {
      en: 'Lower resources.requests.{resource} from {request} to well under {most}, or add a larger node.',
      zh: '把 resources.requests.{resource} 从 {request} 调到明显低于 {most}，或添加更大的节点。',
    },
  },
  no_room: {
    check: 'limit',
    fault: 'capacity',
    title: { en: 'finds no node with enough {resource} free', zh: '没有节点有足够的空闲 {resource}' },
    reason: {
      en: '{workload} cannot be scheduled: no node that it may use has enough {resource} free. A pod requests {request}, and the most that is free is {most}.',
      zh: '{workload} 无法调度：其可用节点的空闲 {resource} 都不足。单个 Pod 请求 {request}，而最多只剩 {most}。',
    },
    advice: {
      en: 'Lower resources.requests.{resource} from {request} to {most} or less, or add a node.',
      zh: '把 resources.requests.{resource} 从 {request} 调到不超过 {most}，或添加节点。',
    },
  },
  no_room_reported: {
    check: 'limit',
    fault: 'capacity',
    title: { en: 'finds no node with enough {resource} free', zh: '没有节点有足够的空闲 {resource}' },
    reason: {
      en: '{workload} cannot be scheduled: the scheduler finds no node with enough {resource} free for its request of {request}.',
      zh: '{workload} 无法调度：调度器找不到空闲 {resource} 能满足其请求 {request} 的节点。',
    },
    advice: {
      en: 'Lower resources.requests.{resource} from {request}, or add a node.',
      zh: '调低 resources.requests.{resource}（现为 {request}），或添加节点。',
    },
  },
  nodes_full: {
    check: 'limit',
    fault: 'capacity',
    title: { en: 'finds every node at its limit of pods', zh: '节点的 Pod 数已达上限' },
    reason: {
      en: '{workload} cannot be scheduled: every node that it may use has reached its limit of pods.',
      zh: '{workload} 无法调度：其可用节点的 Pod 数都已达上限。',
    },
    advice: { en: "Add a node, or raise the kubelet's maxPods.", zh: '添加节点，或调高 kubelet 的 maxPods。' },
  },
  host_port: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'finds its host port taken on every node', zh: '其 hostPort 在所有节点上都被占用' },
    reason: {
      en: '{workload} cannot be scheduled: its host port {port} is taken on every node that it may use.',
      zh: '{workload} 无法调度：其 hostPort {port} 在所有可用节点上都已被占用。',
    },
    advice: {
      en: 'Remove hostPort {port}, or run no more replicas than there are nodes, with maxSurge 0.',
      zh: '删除 hostPort {port}，或让副本数不超过节点数，并把 maxSurge 设为 0。',
    },
  },
  anti_affinity: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'has an anti-affinity that leaves it no node', zh: '反亲和性导致没有可用节点' },
    reason: {
      en: '{workload} cannot be scheduled: its pod anti-affinity forbids sharing a {topology} with pods that match {selector}, and each one has such a pod.',
      zh: '{workload} 无法调度：其 Pod 反亲和性禁止与匹配 {selector} 的 Pod 处于同一 {topology}，而每一处都已有这样的 Pod。',
    },
    advice: {
      en: 'Make affinity.podAntiAffinity preferred instead of required, run fewer such pods, or add a node.',
      zh: '把 affinity.podAntiAffinity 从 required 改为 preferred，减少此类 Pod，或添加节点。',
    },
  },
  pod_affinity: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'has a pod affinity that leaves it no node', zh: 'Pod 亲和性导致没有可用节点' },
    reason: {
      en: '{workload} cannot be scheduled: its pod affinity requires the same {topology} as a pod that matches {selector}, and no node that it may use has one.',
      zh: '{workload} 无法调度：其 Pod 亲和性要求与匹配 {selector} 的 Pod 处于同一 {topology}，但可用节点上都没有这样的 Pod。',
    },
    advice: {
      en: 'Correct the selector {selector} in affinity.podAffinity, or make the rule preferred.',
      zh: '修正 affinity.podAffinity 中的选择器 {selector}，或把规则改为 preferred。',
    },
  },
  topology_spread: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'has a spread constraint that leaves it no node', zh: '拓扑分布约束导致没有可用节点' },
    reason: {
      en: '{workload} cannot be scheduled: no node keeps its topology spread over {topology} within a skew of {skew}.',
      zh: '{workload} 无法调度：没有节点能使其在 {topology} 上的分布偏差不超过 {skew}。',
    },
    advice: {
      en: 'Add room where it has the fewest pods, or set whenUnsatisfiable to ScheduleAnyway in topologySpreadConstraints.',
      zh: '在其 Pod 最少的拓扑域中增加容量，或把 topologySpreadConstraints 的 whenUnsatisfiable 设为 ScheduleAnyway。',
    },
  },
  unschedulable: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'cannot be scheduled', zh: '无法调度' },
    reason: {
      en: '{workload} cannot be scheduled, and the objects that were read do not show which constraint decides. The scheduler says: {why}',
      zh: '{workload} 无法调度，已读取的对象未能显示起决定作用的约束。调度器报告：{why}',
    },
    advice: {
      en: "Compare the scheduler's message with the nodes that the pod is meant for.",
      zh: '对照调度器的信息，检查该 Pod 的目标节点。',
    },
  },
  scheduling_gated: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'is held by a scheduling gate', zh: '被调度门控阻止' },
    reason: {
      en: 'The pods of {workload} are held back by the scheduling gate {gates}.',
      zh: '{workload} 的 Pod 被调度门控 {gates} 阻止。',
    },
    advice: {
      en: 'Check the controller that should lift the gate, or remove it from spec.schedulingGates.',
      zh: '检查应当解除该门控的控制器，或从 spec.schedulingGates 中删除它。',
    },
  },
  scheduler_unknown: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'gets no answer from its scheduler {scheduler}', zh: '调度器 {scheduler} 无响应' },
    reason: {
      en: 'The pods of {workload} ask for the scheduler {scheduler}, and no scheduler of that name has looked at them.',
      zh: '{workload} 的 Pod 指定了调度器 {scheduler}，但没有该名称的调度器处理它们。',
    },
    advice: {
      en: 'Start that scheduler, or change schedulerName from {scheduler} to default-scheduler.',
      zh: '启动该调度器，或把 schedulerName 从 {scheduler} 改为 default-scheduler。',
    },
  },
  volume_elsewhere: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'cannot run where its volume is', zh: '存储卷所在位置无法运行它' },
    reason: {
      en: '{workload} cannot be scheduled: its volume {volume} can be used only on nodes with {wanted}, and it may use none of those.',
      zh: '{workload} 无法调度：其存储卷 {volume} 只能用于满足 {wanted} 的节点，而它没有这样的可用节点。',
    },
    advice: {
      en: 'Bring back or add a node with {wanted}, and let the pod run there.',
      zh: '恢复或添加满足 {wanted} 的节点，并允许 Pod 在其上运行。',
    },
  },
  claim_missing: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'needs the claim {claim}, which does not exist', zh: 'PVC {claim} 不存在' },
    reason: {
      en: '{workload} cannot be scheduled: its PersistentVolumeClaim {claim} does not exist.',
      zh: '{workload} 无法调度：其 PersistentVolumeClaim {claim} 不存在。',
    },
    advice: {
      en: 'Create the claim {claim}, or set claimName to one that exists.',
      zh: '创建 PVC {claim}，或把 claimName 改为已有的 PVC。',
    },
  },
  claim_misnamed: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'needs the claim {claim}, which does not exist', zh: 'PVC {claim} 不存在' },
    reason: {
      en: '{workload} cannot be scheduled: its PersistentVolumeClaim {claim} does not exist. There is one called {meant}.',
      zh: '{workload} 无法调度：其 PersistentVolumeClaim {claim} 不存在。现有一个名为 {meant} 的 PVC。',
    },
    advice: { en: 'Change claimName from {claim} to {meant}.', zh: '把 claimName 从 {claim} 改为 {meant}。' },
  },
  claim_deleting: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'needs the claim {claim}, which is being deleted', zh: 'PVC {claim} 正在被删除' },
    reason: {
      en: '{workload} cannot be scheduled: its claim {claim} is being deleted.',
      zh: '{workload} 无法调度：其 PVC {claim} 正在被删除。',
    },
    advice: {
      en: "To keep the data, set the volume's reclaim policy to Retain now. Then create the claim again.",
      zh: '如需保留数据，请立即把存储卷的回收策略设为 Retain，然后重新创建 PVC。',
    },
  },
  claim_lost: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'has lost its volume', zh: '存储卷已丢失' },
    reason: {
      en: 'The claim {claim} of {workload} has lost its volume {volume}.',
      zh: '{workload} 的 PVC {claim} 已丢失其存储卷 {volume}。',
    },
    advice: {
      en: 'Create the PersistentVolume {volume} again, over the same disk or a restored one.',
      zh: '基于原磁盘或恢复的磁盘重新创建 PersistentVolume {volume}。',
    },
  },
  storage_class_missing: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'needs the storage class {wanted}, which does not exist', zh: 'StorageClass {wanted} 不存在' },
    reason: {
      en: 'The claim {claim} of {workload} cannot bind: its storage class {wanted} does not exist.',
      zh: '{workload} 的 PVC {claim} 无法绑定：其 StorageClass {wanted} 不存在。',
    },
    advice: {
      en: 'Create the claim again with another storageClassName, or create the class {wanted}. Classes that exist: {offered}.',
      zh: '使用其他 storageClassName 重新创建 PVC，或创建 StorageClass {wanted}。现有的类别：{offered}。',
    },
  },
  claim_class: {
    check: 'mismatch',
    fault: 'down',
    title: { en: "finds no volume with its claim's storage class", zh: '没有存储卷属于其 StorageClass' },
    reason: {
      en: 'The claim {claim} of {workload} cannot bind: it asks for the storage class "{wanted}", and the volume {volume} has "{offered}".',
      zh: '{workload} 的 PVC {claim} 无法绑定：它要求 StorageClass “{wanted}”，而存储卷 {volume} 的是 “{offered}”。',
    },
    advice: {
      en: 'Create the claim again with storageClassName "{offered}", or add a volume of its class.',
      zh: '使用 storageClassName “{offered}” 重新创建 PVC，或添加属于其类别的存储卷。',
    },
  },
  claim_selector: {
    check: 'mismatch',
    fault: 'down',
    title: { en: "finds no volume that matches its claim's selector", zh: '没有存储卷匹配其 PVC 的选择器' },
    reason: {
      en: 'The claim {claim} of {workload} cannot bind: its selector {wanted} does not match the labels of the volume {volume}.',
      zh: '{workload} 的 PVC {claim} 无法绑定：其选择器 {wanted} 与存储卷 {volume} 的标签不匹配。',
    },
    advice: {
      en: 'Label the volume {volume} to match {wanted}, or create the claim again with another selector.',
      zh: '给存储卷 {volume} 加上满足 {wanted} 的标签，或使用其他选择器重新创建 PVC。',
    },
  },
  claim_access_mode: {
    check: 'mismatch',
    fault: 'down',
    title: { en: "finds no volume with its claim's access mode", zh: '没有存储卷支持其访问模式' },
    reason: {
      en: 'The claim {claim} of {workload} cannot bind: it asks for the access modes {wanted}, and the volume {volume} offers {offered}.',
      zh: '{workload} 的 PVC {claim} 无法绑定：它要求访问模式 {wanted}，而存储卷 {volume} 只提供 {offered}。',
    },
    advice: {
      en: 'Create the claim again with accessModes {offered}, or add a volume that offers {wanted}.',
      zh: '使用 accessModes {offered} 重新创建 PVC，或添加支持 {wanted} 的存储卷。',
    },
  },
  claim_volume_mode: {
    check: 'mismatch',
    fault: 'down',
    title: { en: "finds no volume with its claim's volume mode", zh: '没有存储卷符合其卷模式' },
    reason: {
      en: 'The claim {claim} of {workload} cannot bind: its volume mode is {wanted}, and that of the volume {volume} is {offered}.',
      zh: '{workload} 的 PVC {claim} 无法绑定：其卷模式为 {wanted}，而存储卷 {volume} 的为 {offered}。',
    },
    advice: { en: 'Create the claim again with volumeMode {offered}.', zh: '使用 volumeMode {offered} 重新创建 PVC。' },
  },
  claim_too_large: {
    check: 'mismatch',
    fault: 'capacity',
    title: { en: 'has a claim that is larger than any volume', zh: 'PVC 大于所有存储卷' },
    reason: {
      en: 'The claim {claim} of {workload} cannot bind: it asks for {wanted}, and the capacity of the volume {volume} is {offered}.',
      zh: '{workload} 的 PVC {claim} 无法绑定：它请求 {wanted}，而存储卷 {volume} 的容量为 {offered}。',
    },
    advice: {
      en: 'Create the claim again with resources.requests.storage of {offered} or less, or add a volume of {wanted}.',
      zh: '把 resources.requests.storage 设为不超过 {offered} 并重新创建 PVC，或添加容量为 {wanted} 的存储卷。',
    },
  },
  volume_taken: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'needs a volume that another claim holds', zh: '存储卷已被其他 PVC 占用' },
    reason: {
      en: 'The claim {claim} of {workload} cannot bind: the volume that fits it, {volume}, is already bound to the claim {holder}.',
      zh: '{workload} 的 PVC {claim} 无法绑定：适合它的存储卷 {volume} 已绑定到 PVC {holder}。',
    },
    advice: {
      en: 'Add another volume like {volume}, or find out whether {holder} should have it.',
      zh: '再添加一个与 {volume} 相同的存储卷，或确认 {holder} 是否应当占用它。',
    },
  },
  volume_released: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'needs a volume that is still reserved for a deleted claim', zh: '存储卷仍为已删除的 PVC 保留' },
    reason: {
      en: 'The claim {claim} of {workload} cannot bind: the volume {volume} is Released, and still reserved for the deleted claim {holder}.',
      zh: '{workload} 的 PVC {claim} 无法绑定：存储卷 {volume} 处于 Released 状态，仍为已删除的 PVC {holder} 保留。',
    },
    advice: {
      en: 'If its data is meant for this claim, remove spec.claimRef from the volume {volume}.',
      zh: '如果其中的数据应归此 PVC 使用，请删除存储卷 {volume} 的 spec.claimRef。',
    },
  },
  claim_no_volume: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'has no volume for its claim', zh: '其 PVC 没有可用的存储卷' },
    reason: {
      en: 'The claim {claim} of {workload} cannot bind: no volume fits it, and no provisioner makes one for it.',
      zh: '{workload} 的 PVC {claim} 无法绑定：没有合适的存储卷，也没有制备器为它创建。',
    },
    advice: {
      en: 'Create a PersistentVolume for it, or create the claim again with a storageClassName that provisions volumes.',
      zh: '为它创建 PersistentVolume，或使用可动态制备的 storageClassName 重新创建 PVC。',
    },
  },
  provisioning_failed: {
    check: 'down',
    fault: 'down',
    title: { en: 'needs a volume that cannot be made', zh: '存储卷制备失败' },
    reason: {
      en: 'The volume for the claim {claim} of {workload} cannot be provisioned: {why}',
      zh: '无法为 {workload} 的 PVC {claim} 制备存储卷：{why}',
    },
    advice: {
      en: "Fix what the provisioner's message names. It retries by itself.",
      zh: '按制备器的提示修复问题，它会自动重试。',
    },
  },
  provisioner_silent: {
    check: 'down',
    fault: 'down',
    title: { en: 'needs a volume that nothing provisions', zh: '制备器无响应' },
    reason: {
      en: 'The claim {claim} of {workload} is waiting for the provisioner {provisioner}, which has not answered.',
      zh: '{workload} 的 PVC {claim} 正在等待制备器 {provisioner}，但它没有响应。',
    },
    advice: {
      en: 'Check that the CSI driver {provisioner} is installed and that its controller runs.',
      zh: '检查 CSI 驱动 {provisioner} 是否已安装，其控制器是否在运行。',
    },
  },
} satisfies Record<string, FaultWording>;
