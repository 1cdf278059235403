# promtool test rules rules_test.yaml
rule_files:
  - rules.yaml

tests:
  - name: only a running job that is silent for many of its steps has stalled
    interval: 1m
    input_series:
      - { series: 'larmor_job_last_event_timestamp_seconds{job_id="hung"}', values: 0+0x20 }
      - { series: 'larmor_job_last_step_duration_seconds{job_id="hung"}', values: 1+0x20 }
      - { series: 'larmor_job_state{job_id="hung",state="running"}', values: 1+0x20 }
      - { series: 'larmor_job_last_event_timestamp_seconds{job_id="lively"}', values: 0+60x20 }
      - { series: 'larmor_job_last_step_duration_seconds{job_id="lively"}', values: 1+0x20 }
      - { series: 'larmor_job_state{job_id="lively",state="running"}', values: 1+0x20 }
      - { series: 'larmor_job_last_event_timestamp_seconds{job_id="slow"}', values: 0+0x20 }
      - { series: 'larmor_job_last_step_duration_seconds{job_id="slow"}', values: 400+0x20 }
      - { series: 'larmor_job_state{job_id="slow",state="running"}', values: 1+0x20 }
      - { series: 'larmor_job_last_event_timestamp_seconds{job_id="done"}', values: 0+0x20 }
      - { series: 'larmor_job_last_step_duration_seconds{job_id="done"}', values: 1+0x20 }
      - { series: 'larmor_job_state{job_id="done",state="succeeded"}', values: 1+0x20 }
    alert_rule_test:
      - { alertname: LarmorRunStalled, eval_time: 15m, exp_alerts: [] }
      - alertname: LarmorRunStalled
        eval_time: 20m
        exp_alerts:
          - exp_labels: { job_id: hung, severity: warning }
            exp_annotations:
              summary: Job hung has reported nothing for 20m 0s.
              description: A rank or the file system may hang. Read its logs, then suspend and resume it.

  - name: a job that mostly waits is communication-bound
    interval: 1m
    input_series:
      - { series: 'larmor_job_steps_total{job_id="waits"}', values: 0+120x30 }
      - { series: 'larmor_job_compute_seconds_total{job_id="waits",phase="linear"}', values: 0+7.5x30 }
      - { series: 'larmor_job_compute_seconds_total{job_id="waits",phase="nonlinear"}', values: 0+7.5x30 }
      - { series: 'larmor_job_communication_seconds_total{job_id="waits",phase="nonlinear"}', values: 0+45x30 }
      - { series: 'larmor_job_state{job_id="waits",state="running"}', values: 1+0x30 }
      - { series: 'larmor_job_compute_seconds_total{job_id="works",phase="linear"}', values: 0+45x30 }
      - { series: 'larmor_job_communication_seconds_total{job_id="works",phase="linear"}', values: 0+15x30 }
      - { series: 'larmor_job_state{job_id="works",state="running"}', values: 1+0x30 }
    promql_expr_test:
      - expr: job_id:larmor_job_step_seconds:mean10m
        eval_time: 20m
        exp_samples:
          - { labels: 'job_id:larmor_job_step_seconds:mean10m{job_id="waits"}', value: 0.5 }
    alert_rule_test:
      - { alertname: LarmorRunCommunicationBound, eval_time: 10m, exp_alerts: [] }
      - alertname: LarmorRunCommunicationBound
        eval_time: 20m
        exp_alerts:
          - exp_labels: { job_id: waits, severity: info }
            exp_annotations:
              summary: Job waits computes for only 25% of a step.
              description: Fewer ranks may be as fast. On several nodes, check that it is not using plain TCP.

  - name: three restarts count only within one hour
    interval: 1m
    input_series:
      - { series: 'larmor_job_restarts_total{job_id="often"}', values: 0+0x9 1+0x9 2+0x9 3+0x90 }
      - { series: 'larmor_job_restarts_total{job_id="seldom"}', values: 7+0x9 8+0x9 9+0x100 }
    alert_rule_test:
      - alertname: LarmorRunRestartingRepeatedly
        eval_time: 35m
        exp_alerts:
          - exp_labels: { job_id: often, severity: warning }
            exp_annotations:
              summary: Job often was restarted 3 times in an hour.
              description: Its pods are being preempted or killed. Look at its nodes and its memory.
      - { alertname: LarmorRunRestartingRepeatedly, eval_time: 80m, exp_alerts: [] }

  - name: a restart of the service is not an outage
    interval: 1m
    input_series:
      - { series: 'up{job="larmor"}', values: 1 0 0 1 0+0x10 }
    alert_rule_test:
      - { alertname: LarmorServiceDown, eval_time: 2m, exp_alerts: [] }
      - alertname: LarmorServiceDown
        eval_time: 10m
        exp_alerts:
          - exp_labels: { job: larmor, severity: critical }
            exp_annotations:
              summary: The Larmor service cannot be scraped.
              description: Running jobs go on, but none starts or resumes. The token or certificate may have expired.

  - name: a disk that stays full
    interval: 1m
    input_series:
      - { series: larmor_ready, values: 1 0 0 1 0+0x10 }
    alert_rule_test:
      - { alertname: LarmorServiceNotReady, eval_time: 2m, exp_alerts: [] }
      - alertname: LarmorServiceNotReady
        eval_time: 10m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: The Larmor service takes and starts no job.
              description: Its disk is full or its database is lost. `larmor list` says which.
