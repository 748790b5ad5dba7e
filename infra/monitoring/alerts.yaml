# For the Prometheus that scrapes one Inquest. Each `runbook` is a file beside this one.
groups:
  - name: inquest
    rules:
      - alert: InquestDown
        expr: absent(inquest_replicas)
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: 'No Inquest process can be scraped'
          runbook: runbooks/processes.md
      - alert: InquestServiceMissing
        expr: max by (service) (inquest_replicas) == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: 'The {{ $labels.service }} service has no replica'
          runbook: runbooks/processes.md
      - alert: InquestRestarting
        expr: changes(process_start_time_seconds[30m]) > 3 and on (job, instance) inquest_redis_up
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.instance }} keeps restarting'
          runbook: runbooks/processes.md
      - alert: InquestRequestsFailing
        expr: |
          sum(rate(inquest_http_requests_total{status=~"5.."}[5m]))
            / sum(rate(inquest_http_requests_total[5m])) > 0.05
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: '{{ $value | humanizePercentage }} of requests to Inquest fail'
          runbook: runbooks/processes.md
      - alert: InquestPostgresUnreachable
        expr: inquest_postgres_up == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.instance }} gets no answer from Postgres'
          runbook: runbooks/stores.md
      - alert: InquestPostgresPoolFull
        expr: inquest_postgres_connections{state="waiting"} > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: 'Queries of {{ $labels.instance }} wait for a connection'
          runbook: runbooks/stores.md
      - alert: InquestRedisUnreachable
        expr: inquest_redis_up == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.instance }} cannot reach Redis, so no job starts'
          runbook: runbooks/stores.md
      - alert: InquestJobsWaiting
        expr: max by (service, queue) (inquest_job_wait_seconds) > 120
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.queue }} jobs wait {{ $value | humanizeDuration }} for a worker'
          runbook: runbooks/queues.md
      - alert: InquestJobsFailed
        expr: max by (service, queue) (inquest_jobs_failed - min_over_time(inquest_jobs_failed[1h])) > 0
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.queue }} jobs were given up on in the last hour'
          runbook: runbooks/queues.md
      - alert: InquestDiagnosesWaiting
        expr: max(inquest_run_wait_seconds) > 300
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: 'A diagnosis has waited {{ $value | humanizeDuration }} to start'
          runbook: runbooks/queues.md
      - alert: InquestDiagnosesFailing
        expr: |
          max(inquest_recent_diagnoses{status="failed"}) >= 3
            and max(inquest_recent_diagnoses{status="failed"}) / sum(max by (status) (inquest_recent_diagnoses)) > 0.5
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: 'Most diagnoses fail'
          runbook: runbooks/integrations.md
      - alert: InquestModelCallsFailing
        expr: |
          max(inquest_recent_model_calls{status="failed"}) >= 3
            and max(inquest_recent_model_calls{status="failed"}) / sum(max by (status) (inquest_recent_model_calls)) > 0.5
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: 'Most calls to models fail'
          runbook: runbooks/integrations.md
      - alert: InquestAlertSourceFailing
        expr: max(inquest_alert_sources_failing) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: 'An alert source cannot be polled'
          runbook: runbooks/integrations.md
      - alert: InquestDeliveriesFailing
        expr: max(inquest_deliveries_retrying) > 0 or max(inquest_recent_deliveries{status="failed"}) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: 'Incidents do not reach a chat or a webhook'
          runbook: runbooks/integrations.md
      - alert: InquestProvisioningPending
        expr: max(inquest_provisioning_pending) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: 'Provisioned entries have not been applied'
          runbook: runbooks/integrations.md
