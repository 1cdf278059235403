groups:
  - name: larmor
    rules:
      - record: job_id:larmor_job_steps:rate10m
        expr: sum by (job_id) (rate(larmor_job_steps_total[10m]))
      - record: job_id:larmor_job_compute_seconds:rate10m
        expr: sum by (job_id) (rate(larmor_job_compute_seconds_total[10m]))
      - record: job_id:larmor_job_communication_seconds:rate10m
        expr: sum by (job_id) (rate(larmor_job_communication_seconds_total[10m]))
      - record: job_id:larmor_job_step_seconds:mean10m
        expr: |
          (job_id:larmor_job_compute_seconds:rate10m + job_id:larmor_job_communication_seconds:rate10m)
            / (job_id:larmor_job_steps:rate10m > 0)
      - record: job_id:larmor_job_compute:ratio_rate10m
        expr: |
          job_id:larmor_job_compute_seconds:rate10m
            / (job_id:larmor_job_compute_seconds:rate10m + job_id:larmor_job_communication_seconds:rate10m > 0)

      # A run whose steps take minutes is given longer.
      - alert: LarmorRunStalled
        expr: |
          time() - max by (job_id) (larmor_job_last_event_timestamp_seconds)
            > clamp_min(10 * max by (job_id) (larmor_job_last_step_duration_seconds), 600)
          and on (job_id) larmor_job_state{state="running"}
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: Job {{ $labels.job_id }} has reported nothing for {{ $value | humanizeDuration }}.
          description: A rank or the file system may hang. Read its logs, then suspend and resume it.

      - alert: LarmorRunCommunicationBound
        expr: job_id:larmor_job_compute:ratio_rate10m < 0.5 and on (job_id) larmor_job_state{state="running"}
        for: 15m
        labels:
          severity: info
        annotations:
          summary: Job {{ $labels.job_id }} computes for only {{ $value | humanizePercentage }} of a step.
          description: Fewer ranks may be as fast. On several nodes, check that it is not using plain TCP.

      # A subtraction, because increase() extrapolates. It relies on the counter never being reset.
      - alert: LarmorRunRestartingRepeatedly
        expr: |
          max by (job_id) (larmor_job_restarts_total)
            - min by (job_id) (min_over_time(larmor_job_restarts_total[1h])) >= 3
        labels:
          severity: warning
        annotations:
          summary: Job {{ $labels.job_id }} was restarted {{ $value }} times in an hour.
          description: Its pods are being preempted or killed. Look at its nodes and its memory.

      - alert: LarmorServiceDown
        expr: up{job="larmor"} == 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: The Larmor service cannot be scraped.
          description: Running jobs go on, but none starts or resumes. The token or certificate may have expired.

      - alert: LarmorServiceNotReady
        expr: larmor_ready == 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: The Larmor service takes and starts no job.
          description: Its disk is full or its database is lost. `larmor list` says which.
