import type { FaultWording } from './wording';

export const CREATION = {
  quota_exceeded: {
    check: 'limit',
    fault: 'capacity',
    title: { en: 'is a quota with no room for more {resource}', zh: '{resource} 配额已用尽' },
    reason: {
      en: 'The quota "{quota}" in {namespace} limits {resource} to {hard}, with {used} in use. A new pod of {workload} needs {request} more, so it is refused.',
      zh: '命名空间 {namespace} 的配额 {quota} 允许的 {resource} 为 {hard}，已使用 {used}。{workload} 的新 Pod 需要 {request}，因此被拒绝。',
    },
    advice: {
      en: 'Raise {resource} in spec.hard from {hard} to at least {needed}, which makes room for {workload}, or free some in the namespace.',
      zh: '把 spec.hard 中的 {resource} 从 {hard} 调到至少 {needed}，以容纳 {workload}；或释放该命名空间中的用量。',
    },
  },
  quota_refuses_object: {
    check: 'limit',
    fault: 'capacity',
    title: { en: 'is a quota with no room for more {resource}', zh: '{resource} 配额不足' },
    reason: {
      en: 'The {missing} does not exist, and the quota "{quota}" in {namespace} has no room for it: it limits {resource} to {hard}, with {used} in use.',
      zh: '{missing} 不存在，且命名空间 {namespace} 的配额 {quota} 已容纳不下它：{resource} 上限为 {hard}，已使用 {used}。',
    },
    advice: {
      en: 'Raise {resource} in spec.hard above {hard}, and apply the {missing} again. Kubernetes does not retry it.',
      zh: '把 spec.hard 中的 {resource} 调到 {hard} 以上，再重新应用 {missing}。Kubernetes 不会自动重试。',
    },
  },
  quota_full: {
    check: 'limit',
    fault: 'capacity',
    title: { en: 'is a quota that is nearly out of {resource}', zh: '{resource} 配额接近上限' },
    reason: {
      en: 'The quota "{quota}" in {namespace} limits {resource} to {hard}, with {used} in use. No pod is being refused yet.',
      zh: '命名空间 {namespace} 的配额 {quota} 允许的 {resource} 为 {hard}，已使用 {used}。目前还没有 Pod 被拒绝。',
    },
    advice: {
      en: 'Raise {resource} in spec.hard above {hard} before the next rollout or scale-up.',
      zh: '在下次发布或扩容前，把 spec.hard 中的 {resource} 调到 {hard} 以上。',
    },
  },
  quota_needs_resources: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'lacks resources that a quota requires', zh: 'Pod 未声明配额要求的资源' },
    reason: {
      en: 'The pods of {workload} are refused, because the quota "{quota}" requires them to set {unset}.',
      zh: '{workload} 的 Pod 被拒绝，因为配额 {quota} 要求设置 {unset}。',
    },
    advice: {
      en: 'Set {unset} in resources, or give the namespace a LimitRange with defaults.',
      zh: '在 resources 中设置 {unset}，或为命名空间添加带默认值的 LimitRange。',
    },
  },
  limit_range: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'asks for resources that break a LimitRange', zh: '资源设置违反 LimitRange' },
    reason: {
      en: "The pods of {workload} are refused by the namespace's limit range: {why}",
      zh: '{workload} 的 Pod 被命名空间的 LimitRange 拒绝：{why}',
    },
    advice: {
      en: "Bring the containers' resources within the LimitRange, or widen it.",
      zh: '把容器的 resources 调整到 LimitRange 范围内，或放宽该范围。',
    },
  },
  pod_security: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'is refused by Pod Security admission', zh: '被 Pod 安全准入拒绝' },
    reason: {
      en: 'The pods of {workload} are refused at admission: {why}',
      zh: '{workload} 的 Pod 在准入时被拒绝：{why}',
    },
    advice: {
      en: "Set the securityContext fields that the message names, or lower the namespace's label pod-security.kubernetes.io/enforce.",
      zh: '按提示设置 securityContext 字段，或调低命名空间标签 pod-security.kubernetes.io/enforce 的级别。',
    },
  },
  admission_denied: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'is denied by the admission policy {webhook}', zh: '被准入策略 {webhook} 拒绝' },
    reason: {
      en: 'The admission webhook or policy {webhook} denies the pods of {workload}: {why}',
      zh: '准入 Webhook 或策略 {webhook} 拒绝了 {workload} 的 Pod：{why}',
    },
    advice: {
      en: 'Change the pod template to meet the policy, or ask its owner for an exception.',
      zh: '修改 Pod 模板以满足该策略，或向策略负责人申请例外。',
    },
  },
  webhook_unreachable: {
    check: 'down',
    fault: 'down',
    title: { en: 'does not answer, so pods are refused', zh: '无响应，导致 Pod 被拒绝' },
    reason: {
      en: 'The API server cannot call the admission webhook {webhook} ({why}), so it refuses the pods of {workload}.',
      zh: 'API Server 无法调用准入 Webhook {webhook}（{why}），因此拒绝创建 {workload} 的 Pod。',
    },
    advice: {
      en: "Bring the webhook's server back. If it was uninstalled, delete its configuration; failurePolicy: Ignore lets pods through unchecked.",
      zh: '恢复该 Webhook 的服务。若它已被卸载，请删除其配置；设置 failurePolicy: Ignore 会让 Pod 不经检查直接通过。',
    },
  },
  pod_refused: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'has its pods refused', zh: 'Pod 创建被拒绝' },
    reason: {
      en: 'The API server refuses the pods of {workload}: {why}',
      zh: 'API Server 拒绝创建 {workload} 的 Pod：{why}',
    },
    advice: { en: 'Change what the message names in the pod template.', zh: '按提示修改 Pod 模板。' },
  },
  service_account_missing: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'needs the service account {account}, which does not exist', zh: 'ServiceAccount {account} 不存在' },
    reason: {
      en: 'No pod of {workload} can be created, because its service account {account} does not exist in {namespace}.',
      zh: '无法创建 {workload} 的 Pod，因为其 ServiceAccount {account} 在 {namespace} 中不存在。',
    },
    advice: {
      en: 'Create the service account with its role bindings, or set serviceAccountName to one that exists.',
      zh: '创建该 ServiceAccount 及其角色绑定，或把 serviceAccountName 改为已有的账号。',
    },
  },
  service_account_misnamed: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'needs the service account {account}, which does not exist', zh: 'ServiceAccount {account} 不存在' },
    reason: {
      en: 'No pod of {workload} can be created, because its service account {account} does not exist. There is one called {meant}.',
      zh: '无法创建 {workload} 的 Pod，因为其 ServiceAccount {account} 不存在。现有一个名为 {meant} 的账号。',
    },
    advice: {
      en: 'Change serviceAccountName from {account} to {meant}, or create {account}.',
      zh: '把 serviceAccountName 从 {account} 改为 {meant}，或创建 {account}。',
    },
  },
  scaled_to_zero: {
    check: 'down',
    fault: 'down',
    title: { en: 'is scaled to zero replicas', zh: '副本数被缩为 0' },
    reason: {
      en: '{workload} is scaled to zero replicas, so nothing serves its requests.',
      zh: '{workload} 的副本数为 0，没有实例处理它的请求。',
    },
    advice: {
      en: 'Unless it was stopped on purpose, set spec.replicas from 0 to at least 1.',
      zh: '如果不是有意停止，请把 spec.replicas 从 0 改为至少 1。',
    },
  },
  rollout_paused: {
    check: 'down',
    fault: 'release',
    title: { en: 'has a paused rollout', zh: '发布已暂停' },
    reason: {
      en: 'The rollout of {workload} is paused, so its new pods are not created.',
      zh: '{workload} 的发布已暂停，因此不会创建新 Pod。',
    },
    advice: { en: 'Resume it, which sets spec.paused to false.', zh: '恢复发布，即把 spec.paused 设为 false。' },
  },
  rollout_stuck: {
    check: 'down',
    fault: 'release',
    title: { en: 'has a stuck rollout', zh: '发布停滞' },
    reason: {
      en: 'The rollout of {workload} has passed its deadline, and its pods do not show why.',
      zh: '{workload} 的发布已超过期限，但其 Pod 未显示原因。',
    },
    advice: { en: 'Go back to the revision before.', zh: '回滚到上一个版本。' },
  },
  stuck_terminating: {
    check: 'down',
    fault: 'down',
    title: { en: 'has a pod that cannot be deleted', zh: '有 Pod 无法删除' },
    reason: {
      en: 'The pod {pod} of {workload} stays Terminating, held by the finalizer {finalizers}.',
      zh: '{workload} 的 Pod {pod} 因 finalizer {finalizers} 一直处于 Terminating。',
    },
    advice: {
      en: 'Check the controller that owns the finalizer. If it is gone, remove the entry from metadata.finalizers.',
      zh: '检查负责该 finalizer 的控制器。若它已不存在，请从 metadata.finalizers 中删除该项。',
    },
  },
  job_failed: {
    check: 'down',
    fault: 'errors',
    title: { en: 'has failed', zh: '执行失败' },
    reason: { en: 'The Job {job} failed: {why}', zh: 'Job {job} 执行失败：{why}' },
    advice: {
      en: 'Read its events, fix the cause or raise the limit that it reached, and run it again.',
      zh: '查看其事件，修复原因或调高所触及的限制，然后重新运行。',
    },
  },
  autoscaler_at_max: {
    check: 'limit',
    fault: 'capacity',
    title: { en: 'is at its autoscaler’s maximum', zh: '自动扩缩容已达上限' },
    reason: {
      en: 'The autoscaler of {workload} wants more replicas than its maximum of {max}.',
      zh: '{workload} 的自动扩缩容需要的副本数超过了上限 {max}。',
    },
    advice: {
      en: 'If the load is real, raise spec.maxReplicas above {max}.',
      zh: '如果负载属实，请把 spec.maxReplicas 调到 {max} 以上。',
    },
  },
  autoscaler_blind: {
    check: 'down',
    fault: 'capacity',
    title: { en: 'has an autoscaler with no metrics', zh: '自动扩缩容取不到指标' },
    reason: { en: 'The autoscaler of {workload} cannot scale it: {why}', zh: '{workload} 的自动扩缩容无法工作：{why}' },
    advice: {
      en: 'Check that the metrics API answers, and that the containers set the requests that the autoscaler measures against.',
      zh: '检查指标 API 是否可用，以及容器是否设置了扩缩容所依据的 requests。',
    },
  },
} satisfies Record<string, FaultWording>;
