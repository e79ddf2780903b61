# Alerts about Slurm Coroner itself. Scrape run, index and respond under the job name slurm-coroner.
# Incidents page through `coroner respond`, not through these rules.
groups:
  - name: slurm-coroner
    rules:
      - alert: CoronerDown
        expr: up{job="slurm-coroner"} == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Slurm Coroner on {{ $labels.instance }} cannot be scraped
          description: Drains may go unreported. See its journal.

      - alert: CoronerMissing
        expr: absent(coroner_records_total)
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: No coroner run is being scraped
          description: Start the service, or add it to the scrape configuration.

      - alert: CoronerNotReady
        expr: coroner_ready == 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: Slurm Coroner on {{ $labels.instance }} is not doing its work
          description: Its /ready route says why.

      - alert: CoronerRestarting
        expr: |
          resets(process_uptime_seconds[30m]) >= 3
          and on (job, instance) last_over_time(coroner_ready[30m])
        labels: {severity: critical}
        annotations:
          summary: Slurm Coroner on {{ $labels.instance }} keeps restarting
          description: Its journal has the error that ends it.

      - alert: CoronerLinesLost
        # A loss that is found at a start is there at the first scrape, and so is no increase.
        expr: |
          increase(coroner_lost_records_total[1d]) > 0
          or (coroner_lost_records_total > 0 unless coroner_lost_records_total offset 1d)
        labels: {severity: critical}
        annotations:
          summary: Kafka deleted log lines before Slurm Coroner had read them
          description: Drains may be missing. Ship that time's logs again, and raise the retention of the log topic.

      - alert: CoronerControllerSilent
        expr: |
          min by (cluster) (
            coroner_controller_line_age_seconds and on (job, instance) coroner_ready == 1
          ) > 3600
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: No line from the controller of {{ $labels.cluster }} for over an hour
          description: Drains cannot be seen. Check slurmctld and its log shipper.

      - alert: CoronerNoController
        expr: count(coroner_records_total) unless count(coroner_controller_line_age_seconds)
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: No live line has come from any controller
          description: Run coroner doctor, and check the shippers.

      - alert: CoronerWrongTimeZone
        expr: sum by (cluster, role) (coroner_wrong_zone_hosts) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.role }} logs of {{ $labels.cluster }} are read in the wrong time zone"
          description: Lines of one kill will not join. coroner doctor names the hosts; set timezone or host-timezone.HOST.

      - alert: CoronerControllerTimeOff
        expr: |
          min by (cluster) (abs(coroner_controller_time_offset_seconds)) > 120
          unless on (cluster) coroner_wrong_zone_hosts{role="controller"} > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Lines of the controller of {{ $labels.cluster }} are minutes off
          description: Its clock is wrong, or its shipper is behind.

      # A record between the stages is a parcel of up to about 200 lines.
      - alert: CoronerFallingBehind
        expr: |
          count(
            (
              sum by (topics) (coroner_lag_records{topics="input"}) > 100000
              or sum by (topics) (coroner_lag_records{topics="internal"}) > 2000
            )
            >= sum by (topics) (coroner_lag_records offset 10m)
          )
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Slurm Coroner is behind its input and not catching up
          description: Add threads or instances, or pause a backfill.

      - alert: CoronerThreadsRestarting
        expr: |
          increase(coroner_thread_restarts_total[30m]) >= 2
          and on (job, instance) min_over_time(coroner_kafka_reachable[40m]) == 1
        labels: {severity: warning}
        annotations:
          summary: Kafka answers {{ $labels.instance }}, but its requests time out
          description: Look for offline partitions or a deleted topic.

      - alert: CoronerDeadLetters
        expr: sum(increase(coroner_dead_letters_total[15m])) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Log records keep arriving that cannot be read
          description: The headers in the dead-letter topic give the reason and the origin.

      - alert: CoronerLinesWithoutHost
        expr: sum(increase(coroner_lines_total{outcome="no_host"}[15m])) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Lines of nodes are dropped because they name no host
          description: Make the shipper send its host; coroner doctor shows what arrives.

      - alert: CoronerPollFailing
        expr: coroner_poll_age_seconds > 900 and on (instance) increase(coroner_poll_failures_total[1h]) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has sent no poll for 15 minutes"
          description: Which nodes are out is known only from the logs. Its journal says why.

      # A question that is refused for good is asked only once an hour, and does not fire this.
      - alert: CoronerAccountingFailing
        expr: increase(coroner_poll_accounting_failures_total[15m]) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} gets no answers from Slurm's accounting"
          description: Victims may lack their owners, and a black hole may go unseen. Its journal says why.

      - alert: CoronerIndexStalled
        expr: coroner_index_stalled_seconds > 900
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has not been able to index for 15 minutes"
          description: Records wait in Kafka. Its journal says why.

      - alert: CoronerIndexRejects
        expr: sum(increase(coroner_index_documents_total{result="dead_letter"}[1h])) > 0
        labels: {severity: warning}
        annotations:
          summary: The search server rejected records
          description: The dead-letter topic has the reason. Mend it, then run coroner index --replay.

      - alert: CoronerDeliveryFailing
        expr: sum by (output) (increase(coroner_respond_deliveries_total{outcome!="delivered"}[5m])) > 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: Pages are not reaching {{ $labels.output }}
          description: The journal of coroner respond says why.

      - alert: CoronerNoResponderInCharge
        expr: max(coroner_respond_active) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Responders run, but none is in charge
          description: Nobody is paged. Their journals say why.

      - alert: CoronerCommandsLatched
        expr: max(coroner_respond_latched_clusters) > 0
        for: 1h
        labels: {severity: info}
        annotations:
          summary: A storm has latched the commands of coroner respond
          description: Once it is understood, run coroner respond --lift-latch CLUSTER.
