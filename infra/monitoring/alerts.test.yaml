# For `promtool test rules`: each rule that does arithmetic, on both sides of its threshold.
rule_files: [alerts.yaml]
tests:
  - name: a service is missing only when no process sees it
    interval: 1m
    input_series:
      - { series: 'inquest_replicas{instance="a", service="tools"}', values: 0+0x10 }
      - { series: 'inquest_replicas{instance="b", service="tools"}', values: 1+0x4 0+0x5 }
    alert_rule_test:
      - { eval_time: 4m, alertname: InquestServiceMissing }
      - { eval_time: 10m, alertname: InquestDown }
      - eval_time: 10m
        alertname: InquestServiceMissing
        exp_alerts:
          - exp_labels: { severity: critical, service: tools }
            exp_annotations: { summary: The tools service has no replica, runbook: runbooks/processes.md }
  - name: refusals of the caller's own making are no failure
    interval: 1m
    input_series:
      - { series: 'inquest_http_requests_total{status="404"}', values: 0+90x40 }
      - { series: 'inquest_http_requests_total{status="503"}', values: 0+0x20 10+10x19 }
    alert_rule_test:
      - { eval_time: 20m, alertname: InquestRequestsFailing }
      - eval_time: 40m
        alertname: InquestRequestsFailing
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations: { summary: 10% of requests to Inquest fail, runbook: runbooks/processes.md }
  - name: a job that failed long ago does not keep alerting
    interval: 1m
    input_series:
      - { series: 'inquest_jobs_failed{service="knowledge", queue="syncCase"}', values: 4+0x9 5+0x80 }
    alert_rule_test:
      - { eval_time: 5m, alertname: InquestJobsFailed }
      - eval_time: 15m
        alertname: InquestJobsFailed
        exp_alerts:
          - exp_labels: { severity: warning, service: knowledge, queue: syncCase }
            exp_annotations: { summary: syncCase jobs were given up on in the last hour, runbook: runbooks/queues.md }
      - { eval_time: 80m, alertname: InquestJobsFailed }
  - name: replicas that report the same diagnoses count them once
    interval: 1m
    input_series:
      - { series: 'inquest_recent_diagnoses{instance="a", status="failed"}', values: 2+0x9 4+0x10 }
      - { series: 'inquest_recent_diagnoses{instance="b", status="failed"}', values: 2+0x9 4+0x10 }
      - { series: 'inquest_recent_diagnoses{instance="a", status="succeeded"}', values: 1+0x20 }
      - { series: 'inquest_recent_diagnoses{instance="b", status="succeeded"}', values: 1+0x20 }
    alert_rule_test:
      - { eval_time: 9m, alertname: InquestDiagnosesFailing }
      - eval_time: 20m
        alertname: InquestDiagnosesFailing
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: Most diagnoses fail, runbook: runbooks/integrations.md }
