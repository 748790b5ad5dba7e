import type { FaultWording } from './wording';

export const TRAFFIC = {
  service_selector: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'has a Service that does not select its pods', zh: 'Service 未选中其 Pod' },
    reason: {
      en: 'The Service {service} selects {selector}, but the pods of {workload} have {actual}, so it sends them nothing.',
      zh: 'Service {service} 的选择器为 {selector}，而 {workload} 的 Pod 标签为 {actual}，因此不会向它们转发流量。',
    },
    advice: {
      en: 'Change spec.selector from {selector} to {actual}.',
      zh: '把 spec.selector 从 {selector} 改为 {actual}。',
    },
  },
  service_without_workload: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'has nothing running behind its Service', zh: 'Service 后面没有工作负载' },
    reason: {
      en: 'The Service {service} is called, but has no endpoints: no workload has the labels that it selects, {selector}.',
      zh: 'Service {service} 有调用方，但没有端点：没有工作负载带有其选择的标签 {selector}。',
    },
    advice: {
      en: 'Deploy the workload again, or change spec.selector to the labels of the pods that are meant.',
      zh: '重新部署该工作负载，或把 spec.selector 改为目标 Pod 的标签。',
    },
  },
  service_target_port: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'has a Service that points at the wrong port', zh: 'Service 指向错误的端口' },
    reason: {
      en: 'The Service {service} sends port {port} to targetPort {target}, but the pods of {workload} listen on {ports}.',
      zh: 'Service {service} 把端口 {port} 转发到 targetPort {target}，而 {workload} 的 Pod 监听的是 {ports}。',
    },
    advice: { en: 'Change targetPort from {target} to {ports}.', zh: '把 targetPort 从 {target} 改为 {ports}。' },
  },
  service_protocol: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'has a Service with the wrong protocol', zh: 'Service 协议错误' },
    reason: {
      en: 'The Service {service} has the protocol {protocol} on port {port}, but the pods of {workload} speak {actual} there.',
      zh: 'Service {service} 的端口 {port} 使用 {protocol} 协议，而 {workload} 的 Pod 使用 {actual}。',
    },
    advice: {
      en: 'Change the protocol of port {port} from {protocol} to {actual}.',
      zh: '把端口 {port} 的 protocol 从 {protocol} 改为 {actual}。',
    },
  },
  service_port: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'has a Service that lacks the port that is called', zh: 'Service 缺少被调用的端口' },
    reason: {
      en: '{caller} calls the Service {service} on port {port}, but the Service has only {offered}.',
      zh: '{caller} 通过端口 {port} 调用 Service {service}，而该 Service 只有端口 {offered}。',
    },
    advice: {
      en: 'Give the Service the port {port}, or change its callers to {offered}.',
      zh: '为该 Service 添加端口 {port}，或让调用方改用 {offered}。',
    },
  },
  service_missing: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'has no Service', zh: '缺少 Service' },
    reason: {
      en: '{caller} calls {workload} by name, but the Service {workload} is missing, so the name is not in DNS.',
      zh: '{caller} 按名称调用 {workload}，但 Service {workload} 不存在，因此该名称无法解析。',
    },
    advice: { en: 'Apply the Service {workload} again, or make one.', zh: '重新应用或创建 Service {workload}。' },
  },
  address_misnamed: {
    check: 'mismatch',
    fault: 'errors',
    title: { en: 'calls a Service that does not exist', zh: '调用了不存在的 Service' },
    reason: {
      en: '{workload} has the address {address} in {where}, and no Service has that name. There is one at {meant}.',
      zh: '{workload} 在{where}中配置了地址 {address}，但没有该名称的 Service。现有的是 {meant}。',
    },
    advice: { en: 'Change {where} from {address} to {meant}.', zh: '把{where}从 {address} 改为 {meant}。' },
  },
  address_unknown: {
    check: 'mismatch',
    fault: 'errors',
    title: { en: 'calls a Service that does not exist', zh: '调用了不存在的 Service' },
    reason: {
      en: '{workload} fails to resolve the address {address}, from {where}: no Service has that name.',
      zh: '{workload} 无法解析来自{where}的地址 {address}：没有该名称的 Service。',
    },
    advice: {
      en: 'Change {address} to a Service that exists, or create that Service. One in another namespace is called name.namespace.',
      zh: '把 {address} 改为已有的 Service，或创建该 Service。其他命名空间的 Service 应写作 名称.命名空间。',
    },
  },
  address_port: {
    check: 'mismatch',
    fault: 'errors',
    title: { en: 'calls the wrong port', zh: '调用了错误的端口' },
    reason: {
      en: '{workload} calls {address}, from {where}, and that port is wrong: the Service {service} has only {offered}.',
      zh: '{workload} 在{where}中配置了错误的端口：它调用 {address}，而 Service {service} 只有端口 {offered}。',
    },
    advice: {
      en: 'Change the port of {address} to {offered}.',
      zh: '把 {address} 的端口改为 {offered}。',
    },
  },
  store_port: {
    check: 'mismatch',
    fault: 'errors',
    title: { en: 'calls its database on the wrong port', zh: '使用错误的端口连接数据库' },
    reason: {
      en: '{workload} cannot connect to its database: the variable {setting} gives the port {port}, but the Service {service} has only {offered}.',
      zh: '{workload} 无法连接数据库：环境变量 {setting} 指定的端口为 {port}，而 Service {service} 只有端口 {offered}。',
    },
    advice: { en: 'Change {setting} from {port} to {offered}.', zh: '把 {setting} 从 {port} 改为 {offered}。' },
  },
  host_alias: {
    check: 'mismatch',
    fault: 'errors',
    title: { en: 'has a host alias that hides a Service', zh: 'hostAliases 覆盖了 Service' },
    reason: {
      en: '{workload} resolves {host} to {ip} by its hostAliases, and not by DNS to the Service of that name.',
      zh: '{workload} 通过 hostAliases 把 {host} 解析为 {ip}，而不是通过 DNS 解析到同名 Service。',
    },
    advice: { en: 'Remove {host} from spec.hostAliases.', zh: '从 spec.hostAliases 中删除 {host}。' },
  },
  dns_policy: {
    check: 'mismatch',
    fault: 'errors',
    title: { en: "does not use the cluster's DNS", zh: '未使用集群 DNS' },
    reason: {
      en: "{workload} cannot resolve the names of Services: with its DNS policy {policy}, its pods ask the node's resolver.",
      zh: '{workload} 无法解析 Service 名称：其 DNS 策略为 {policy}，Pod 使用的是节点的解析器。',
    },
    advice: { en: 'Change dnsPolicy from {policy} to {wanted}.', zh: '把 dnsPolicy 从 {policy} 改为 {wanted}。' },
  },
  dns_servers: {
    check: 'mismatch',
    fault: 'errors',
    title: { en: "does not use the cluster's DNS", zh: '未使用集群 DNS' },
    reason: {
      en: "{workload} cannot resolve the names of Services: its DNS policy is None, and its name server {nameservers} is not the cluster's.",
      zh: '{workload} 无法解析 Service 名称：其 DNS 策略为 None，且域名服务器 {nameservers} 不是集群的 DNS。',
    },
    advice: {
      en: 'Change dnsPolicy from None to ClusterFirst, and remove dnsConfig.nameservers.',
      zh: '把 dnsPolicy 从 None 改为 ClusterFirst，并删除 dnsConfig.nameservers。',
    },
  },
  name_not_resolved: {
    check: 'mismatch',
    fault: 'errors',
    title: { en: 'needs a name that is not in DNS', zh: '所需域名无法解析' },
    reason: {
      en: '{workload} cannot resolve {host} in DNS: {line}',
      zh: '{workload} 无法通过 DNS 解析 {host}：{line}',
    },
    advice: {
      en: "Check the spelling of {host} in its settings. If it is right, check the cluster's DNS.",
      zh: '检查其配置中 {host} 的拼写。若无误，请检查集群 DNS。',
    },
  },
  policy_blocks_ingress: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'is cut off from its callers by a network policy', zh: '网络策略阻止了其调用方' },
    reason: {
      en: 'The network policy {policy} blocks {caller} from reaching {server} on port {port}: no ingress rule allows it.',
      zh: '网络策略 {policy} 阻止 {caller} 访问 {server} 的端口 {port}：没有入站规则允许该流量。',
    },
    advice: {
      en: 'Add a rule to spec.ingress that allows the pods of {caller} on port {port}.',
      zh: '在 spec.ingress 中添加规则，允许 {caller} 的 Pod 访问端口 {port}。',
    },
  },
  policy_blocks_egress: {
    check: 'mismatch',
    fault: 'errors',
    title: { en: 'has its calls blocked by a network policy', zh: '网络策略阻止了其对外调用' },
    reason: {
      en: 'The network policy {policy} blocks {caller} from reaching {server} on port {port}: no egress rule allows it.',
      zh: '网络策略 {policy} 阻止 {caller} 访问 {server} 的端口 {port}：没有出站规则允许该流量。',
    },
    advice: {
      en: 'Add a rule to spec.egress that allows the pods of {server} on port {port}.',
      zh: '在 spec.egress 中添加规则，允许访问 {server} 的 Pod 的端口 {port}。',
    },
  },
  policy_blocks_dns: {
    check: 'mismatch',
    fault: 'errors',
    title: { en: 'has its DNS blocked by a network policy', zh: '网络策略阻止了其 DNS 查询' },
    reason: {
      en: 'The network policy {policy} blocks the DNS lookups of {workload}: no egress rule allows port 53.',
      zh: '网络策略 {policy} 阻止了 {workload} 的 DNS 查询：没有出站规则允许端口 53。',
    },
    advice: {
      en: 'Add a rule to spec.egress that allows port 53, UDP and TCP, to kube-system.',
      zh: '在 spec.egress 中添加规则，允许访问 kube-system 的 53 端口（UDP 和 TCP）。',
    },
  },
  policy_blocks_all: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'is cut off from all its callers by a network policy', zh: '网络策略阻止了所有调用方' },
    reason: {
      en: 'The network policy {policy} blocks all traffic to {workload}: it has no ingress rule.',
      zh: '网络策略 {policy} 阻止了发往 {workload} 的所有流量：它没有任何入站规则。',
    },
    advice: {
      en: 'Add a rule to spec.ingress for its callers, or delete the policy.',
      zh: '在 spec.ingress 中为其调用方添加规则，或删除该策略。',
    },
  },
  route_no_service: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'routes to a Service that does not exist', zh: '路由到不存在的 Service' },
    reason: {
      en: 'The {route} routes {rule} to the Service {service}, which does not exist.',
      zh: '{route} 把 {rule} 路由到不存在的 Service {service}。',
    },
    advice: {
      en: 'Change the backend {service} to a Service that exists, or create it.',
      zh: '把后端 {service} 改为已有的 Service，或创建它。',
    },
  },
  route_misnamed: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'routes to a Service that does not exist', zh: '路由到不存在的 Service' },
    reason: {
      en: 'The {route} routes {rule} to the Service {service}, which does not exist. There is one called {meant}.',
      zh: '{route} 把 {rule} 路由到不存在的 Service {service}。现有一个名为 {meant} 的 Service。',
    },
    advice: { en: 'Change the backend from {service} to {meant}.', zh: '把后端从 {service} 改为 {meant}。' },
  },
  route_port: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'routes to the wrong port', zh: '路由到错误的端口' },
    reason: {
      en: 'The {route} routes {rule} to port {port} of the Service {service}, which has only {offered}.',
      zh: '{route} 把 {rule} 路由到 Service {service} 的端口 {port}，而该 Service 只有 {offered}。',
    },
    advice: { en: "Change the backend's port from {port} to {offered}.", zh: '把后端端口从 {port} 改为 {offered}。' },
  },
  route_refused: {
    check: 'mismatch',
    fault: 'down',
    title: { en: 'is not accepted by its Gateway', zh: '未被 Gateway 接受' },
    reason: { en: 'The {route} is not served by its Gateway: {why}', zh: '{route} 未被其 Gateway 接受：{why}' },
    advice: {
      en: 'Make its parentRefs and hostnames match a listener that allows routes from its namespace.',
      zh: '让其 parentRefs 和 hostnames 匹配一个允许该命名空间路由的监听器。',
    },
  },
} satisfies Record<string, FaultWording>;
