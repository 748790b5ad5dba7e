# All that the Kubernetes connector reads. It grants no write, no exec and no Secrets. See docs/kubernetes.md.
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
    resources: [pods, pods/log, events, services, endpoints, serviceaccounts, nodes, namespaces]
    verbs: [get, list]
  - apiGroups: ['']
    resources: [persistentvolumeclaims, persistentvolumes, resourcequotas, limitranges]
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
    resources: [ingresses, networkpolicies]
    verbs: [get, list]
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [get, list]
  - apiGroups: [storage.k8s.io]
    resources: [storageclasses]
    verbs: [get, list]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [get, list]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [list]
  - apiGroups: [gateway.networking.k8s.io]
    resources: [httproutes, grpcroutes]
    verbs: [list]
  - apiGroups: [argoproj.io]
    resources: [applications]
    verbs: [list]
  - apiGroups: [kustomize.toolkit.fluxcd.io]
    resources: [kustomizations]
    verbs: [list]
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
---
# Optional, and bound to nobody. With it, Inquest also follows the hosts and ports in ConfigMaps. To grant it:
#   kubectl create clusterrolebinding inquest-configmaps --clusterrole=inquest-configmaps --serviceaccount=inquest:inquest-reader
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: inquest-configmaps
rules:
  - apiGroups: ['']
    resources: [configmaps]
    verbs: [list]
