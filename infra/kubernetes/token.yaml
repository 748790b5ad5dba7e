# A token for an Inquest outside this cluster. Kubernetes fills it in, and it is valid until this Secret is deleted.
apiVersion: v1
kind: Secret
type: kubernetes.io/service-account-token
metadata:
  name: inquest-reader-token
  namespace: inquest
  annotations:
    kubernetes.io/service-account.name: inquest-reader
