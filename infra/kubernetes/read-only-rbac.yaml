# All that the Kubernetes connector reads. It grants no write, no exec, no Secrets and no ConfigMaps.
apiVersion: v1
kind: Namespace
metadata:
  name: inquest
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: inquest-reader
  namespace: inquest
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: inquest-reader
rules:
  - apiGroups: ['']
    resources:
      [
        pods,
        pods/log,
        events,
        services,
        endpoints,
        persistentvolumeclaims,
        resourcequotas,
        nodes,
        namespaces,
        persistentvolumes,
      ]
    verbs: [get, list]
  - apiGroups: [apps]
    resources: [deployments, replicasets, statefulsets, daemonsets, controllerrevisions]
    verbs: [get, list]
  - apiGroups: [batch]
    resources: [jobs, cronjobs]
    verbs: [get, list]
  - apiGroups: [autoscaling]
    resources: [horizontalpodautoscalers]
    verbs: [get, list]
  - apiGroups: [networking.k8s.io]
    resources: [ingresses]
    verbs: [get, list]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [get, list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: inquest-reader
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: inquest-reader
subjects:
  - kind: ServiceAccount
    name: inquest-reader
    namespace: inquest
