sources:
  - { name: Prometheus, kind: prometheus, url: '${PROMETHEUS_URL}', poll: false }
senders:
  - { name: Grafana, format: grafana }
connections:
  - name: Metrics
    kind: prometheus
    url: ${PROMETHEUS_URL}
    credentials:
      bearerToken: ${TOKEN}
  - name: Mistaken
    kind: ${MISTAKEN_KIND}
    url: ${PROMETHEUS_URL}
    enabled: false
channels:
  - { name: Hook, kind: webhook, settings: { url: '${HOOK_URL}' } }
models:
  - { name: Main, baseUrl: '${MODEL_URL}', model: scripted, apiKey: '${TOKEN}' }
agents:
  - { name: Careful, instructions: '${INSTRUCTIONS}', model: Main, connections: [Metrics], default: true }
  - { name: Retired, absent: true }
incidentRules:
  hourlyCap: 7
  rules:
    - { name: Critical, minLevel: critical, action: diagnose, agent: Careful }
declarations:
  - { kind: edge, entity: orders, other: { name: orders-db, namespace: data } }
  - { kind: never_cause, entity: orders, absent: true }
