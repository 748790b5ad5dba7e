image:
  # Required: where you pushed the image that the Dockerfile builds.
  repository: ''
  # The chart's appVersion unless set.
  tag: ''
  pullSecrets: []

# Required: a Secret with DATABASE_URL, REDIS_URL and INQUEST_SECRET_KEY, and optionally INQUEST_ADMIN_KEY.
existingSecret: ''

# The address at which people reach the console. With an ingress, it follows from its host.
publicUrl: ''

# More settings for every service, such as INQUEST_DB_CONNECTIONS.
env: {}

# More Secrets or ConfigMaps of settings, such as [{ secretRef: { name: inquest-sso } }].
envFrom: []

# For every pod, as in a pod's spec. docs/production.md shows how to mount a CA.
volumes: []
volumeMounts: []
podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
affinity: {}

serviceAccount:
  # An account of yours for the pods to run as.
  name: ''
  # With no name, setting these makes an account. The one that cluster.connect makes gets them too.
  annotations: {}

# Migrates in an init container, which no probe can end. Turn it off if a service mesh keeps init containers from Postgres.
migrateFirst: true

# Each may also have its own `resources`.
services:
  gateway: { replicas: 1 }
  ingestion: { replicas: 1 }
  diagnosis: { replicas: 1 }
  tools: { replicas: 1 }
  knowledge: { replicas: 1 }
  reporting: { replicas: 1 }
  feedback: { replicas: 1 }

resources:
  requests: { cpu: 100m, memory: 256Mi }
  limits: { memory: 2Gi }

ingress:
  # Setting a host creates the ingress.
  host: ''
  className: ''
  tlsSecret: ''
  annotations: {}

# Only this release's pods may reach the port on which the services call each other.
networkPolicy: true

metrics:
  # Serves /metrics on port 7402 of every pod, with the prometheus.io annotations.
  enabled: true
  # Who else the network policy lets reach that port, such as
  # [{ namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: monitoring } } }].
  from: []

cluster:
  # Lets Inquest read the cluster that it runs in: makes a service account, a read-only role and the connection.
  connect: false
  # Also lets it list ConfigMaps, of which it keeps only the hosts and ports.
  readConfigMaps: false

# What a provisioning file holds; see docs/provisioning.md. The variables that it names go in existingSecret.
provisioning: {}
