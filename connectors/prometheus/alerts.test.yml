# promtool test rules alerts.test.yml
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  # A process that is gone, but not a restart.
  - interval: 1m
    input_series:
      - {series: 'up{job="slurm-coroner",instance="a"}', values: 0x20}
    alert_rule_test:
      - eval_time: 6m
        alertname: CoronerDown
        exp_alerts:
          - exp_labels: {severity: critical, job: slurm-coroner, instance: a}
            exp_annotations:
              summary: Slurm Coroner on a cannot be scraped
              description: Drains may go unreported. See its journal.
  - interval: 1m
    input_series:
      - {series: 'up{job="slurm-coroner",instance="a"}', values: 1 0 0 0 1x20}
      - {series: 'up{job="other",instance="b"}', values: 0x20}
    alert_rule_test:
      - {eval_time: 3m, alertname: CoronerDown, exp_alerts: []}
      - {eval_time: 6m, alertname: CoronerDown, exp_alerts: []}

  # No service at all.
  - interval: 1m
    input_series:
      - {series: 'coroner_ready{instance="responder"}', values: 1x20}
    alert_rule_test:
      - eval_time: 11m
        alertname: CoronerMissing
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: No coroner run is being scraped
              description: Start the service, or add it to the scrape configuration.
  - interval: 1m
    input_series:
      - {series: 'coroner_records_total{instance="a"}', values: 0x20}
    alert_rule_test:
      - {eval_time: 11m, alertname: CoronerMissing, exp_alerts: []}

  # Lines that were lost in a pause or before a start, for a day.
  - interval: 5m
    input_series:
      - {series: 'coroner_lost_records_total{instance="paused"}', values: 0x300 7x400}
      - {series: 'coroner_lost_records_total{instance="started"}', values: _x300 7x400}
      - {series: 'coroner_lost_records_total{instance="well"}', values: 0x700}
    alert_rule_test:
      - eval_time: 26h
        alertname: CoronerLinesLost
        exp_alerts:
          - exp_labels: {severity: critical, instance: paused}
            exp_annotations: &lost
              summary: Kafka deleted log lines before Slurm Coroner had read them
              description: Drains may be missing. Ship that time's logs again, and raise the retention of the log topic.
          - exp_labels: {severity: critical, instance: started}
            exp_annotations: *lost
      - {eval_time: 50h, alertname: CoronerLinesLost, exp_alerts: []}

  # A long wait, but not a rebalance.
  - interval: 1m
    input_series:
      - {series: 'coroner_ready{instance="a"}', values: 0x20}
    alert_rule_test:
      - eval_time: 11m
        alertname: CoronerNotReady
        exp_alerts:
          - exp_labels: {severity: critical, instance: a}
            exp_annotations:
              summary: Slurm Coroner on a is not doing its work
              description: Its /ready route says why.
  - interval: 1m
    input_series:
      - {series: 'coroner_ready{instance="a"}', values: 0x7 1x20}
    alert_rule_test:
      - {eval_time: 7m, alertname: CoronerNotReady, exp_alerts: []}
      - {eval_time: 11m, alertname: CoronerNotReady, exp_alerts: []}

  # A crash loop, but not one restart or another program.
  - interval: 1m
    input_series:
      - {series: 'process_uptime_seconds{instance="a"}', values: 70 10 70 10 70 10 70}
      - {series: 'coroner_ready{instance="a"}', values: 1x6}
    alert_rule_test:
      - eval_time: 6m
        alertname: CoronerRestarting
        exp_alerts:
          - exp_labels: {severity: critical, instance: a}
            exp_annotations:
              summary: Slurm Coroner on a keeps restarting
              description: Its journal has the error that ends it.
  - interval: 1m
    input_series:
      - {series: 'process_uptime_seconds{instance="a"}', values: 70 10+60x6}
      - {series: 'coroner_ready{instance="a"}', values: 1x6}
      - {series: 'process_uptime_seconds{instance="other"}', values: 70 10 70 10 70 10 70}
    alert_rule_test:
      - {eval_time: 6m, alertname: CoronerRestarting, exp_alerts: []}

  # A silent controller across a restart, but not an outage of Kafka.
  - interval: 1m
    input_series:
      - {series: 'coroner_controller_line_age_seconds{cluster="hpc",instance="a"}', values: 3000+60x10 stale _ 3800+60x20}
      - {series: 'coroner_ready{instance="a"}', values: 1x10 stale 0 1x20}
    alert_rule_test:
      - eval_time: 19m
        alertname: CoronerControllerSilent
        exp_alerts:
          - exp_labels: {severity: warning, cluster: hpc}
            exp_annotations:
              summary: No line from the controller of hpc for over an hour
              description: Drains cannot be seen. Check slurmctld and its log shipper.
  - interval: 1m
    input_series:
      - {series: 'coroner_controller_line_age_seconds{cluster="hpc",instance="a"}', values: 5x30}
      - {series: 'coroner_ready{instance="a"}', values: 1x30}
      - {series: 'coroner_controller_line_age_seconds{cluster="gpu",instance="without-kafka"}', values: 4000+60x30}
      - {series: 'coroner_ready{instance="without-kafka"}', values: 0x30}
    alert_rule_test:
      - {eval_time: 19m, alertname: CoronerControllerSilent, exp_alerts: []}

  # A service that has never heard a controller.
  - interval: 1m
    input_series:
      - {series: 'coroner_records_total{instance="a"}', values: 0x70}
    alert_rule_test:
      - eval_time: 61m
        alertname: CoronerNoController
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: No live line has come from any controller
              description: Run coroner doctor, and check the shippers.
  - interval: 1m
    input_series:
      - {series: 'coroner_records_total{instance="a"}', values: 0x70}
      - {series: 'coroner_controller_line_age_seconds{cluster="hpc",instance="b"}', values: 5x70}
    alert_rule_test:
      - {eval_time: 61m, alertname: CoronerNoController, exp_alerts: []}

  # Hosts in the wrong zone, once for all instances.
  - interval: 1m
    input_series:
      - {series: 'coroner_wrong_zone_hosts{cluster="hpc",role="node",instance="a"}', values: 3x20}
      - {series: 'coroner_wrong_zone_hosts{cluster="hpc",role="node",instance="b"}', values: 2x20}
    alert_rule_test:
      - eval_time: 11m
        alertname: CoronerWrongTimeZone
        exp_alerts:
          - exp_labels: {severity: warning, cluster: hpc, role: node}
            exp_annotations:
              summary: node logs of hpc are read in the wrong time zone
              description: Lines of one kill will not join. coroner doctor names the hosts; set timezone or host-timezone.HOST.
  - interval: 1m
    input_series:
      - {series: 'coroner_wrong_zone_hosts{cluster="hpc",role="node",instance="a"}', values: 0 1 1 0x20}
    alert_rule_test:
      - {eval_time: 2m, alertname: CoronerWrongTimeZone, exp_alerts: []}
      - {eval_time: 11m, alertname: CoronerWrongTimeZone, exp_alerts: []}

  # A wrong clock, but not a zone twice.
  - interval: 1m
    input_series:
      - {series: 'coroner_controller_time_offset_seconds{cluster="hpc"}', values: -400x40}
    alert_rule_test:
      - eval_time: 31m
        alertname: CoronerControllerTimeOff
        exp_alerts:
          - exp_labels: {severity: warning, cluster: hpc}
            exp_annotations:
              summary: Lines of the controller of hpc are minutes off
              description: Its clock is wrong, or its shipper is behind.
  - interval: 1m
    input_series:
      - {series: 'coroner_controller_time_offset_seconds{cluster="hpc"}', values: -2x40}
      - {series: 'coroner_controller_time_offset_seconds{cluster="gpu"}', values: 3600x40}
      - {series: 'coroner_wrong_zone_hosts{cluster="gpu",role="controller"}', values: 1x40}
    alert_rule_test:
      - {eval_time: 31m, alertname: CoronerControllerTimeOff, exp_alerts: []}

  # A lag that grows, but not one that shrinks.
  - interval: 1m
    input_series:
      - {series: 'coroner_lag_records{topics="input"}', values: 200000+1000x40}
    alert_rule_test:
      - eval_time: 26m
        alertname: CoronerFallingBehind
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Slurm Coroner is behind its input and not catching up
              description: Add threads or instances, or pause a backfill.
  - interval: 1m
    input_series:
      - {series: 'coroner_lag_records{topics="input"}', values: 0x40}
      - {series: 'coroner_lag_records{topics="internal"}', values: 3000+10x40}
    alert_rule_test:
      - eval_time: 26m
        alertname: CoronerFallingBehind
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Slurm Coroner is behind its input and not catching up
              description: Add threads or instances, or pause a backfill.
  - interval: 1m
    input_series:
      - {series: 'coroner_lag_records{topics="input"}', values: 9000000-100000x40}
    alert_rule_test:
      - {eval_time: 26m, alertname: CoronerFallingBehind, exp_alerts: []}

  # Timeouts, but not those of a plain outage.
  - interval: 1m
    input_series:
      - {series: 'coroner_thread_restarts_total{instance="a"}', values: 0x5 1x5 2x5}
      - {series: 'coroner_kafka_reachable{instance="a"}', values: 1x20}
    alert_rule_test:
      - eval_time: 15m
        alertname: CoronerThreadsRestarting
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations:
              summary: Kafka answers a, but its requests time out
              description: Look for offline partitions or a deleted topic.
  - interval: 1m
    input_series:
      - {series: 'coroner_thread_restarts_total{instance="a"}', values: 0x5 1x5 2x5}
      - {series: 'coroner_kafka_reachable{instance="a"}', values: 1 0x12 1x5}
    alert_rule_test:
      - {eval_time: 15m, alertname: CoronerThreadsRestarting, exp_alerts: []}

  # A stream of dead letters, but not a single one.
  - interval: 1m
    input_series:
      - {series: 'coroner_dead_letters_total', values: 0+1x40}
    alert_rule_test:
      - eval_time: 35m
        alertname: CoronerDeadLetters
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Log records keep arriving that cannot be read
              description: The headers in the dead-letter topic give the reason and the origin.
  - interval: 1m
    input_series:
      - {series: 'coroner_dead_letters_total', values: 0 1x40}
    alert_rule_test:
      - {eval_time: 10m, alertname: CoronerDeadLetters, exp_alerts: []}
      - {eval_time: 35m, alertname: CoronerDeadLetters, exp_alerts: []}

  # Lines with no host, but not noise.
  - interval: 1m
    input_series:
      - {series: 'coroner_lines_total{outcome="no_host"}', values: 0+1x40}
    alert_rule_test:
      - eval_time: 35m
        alertname: CoronerLinesWithoutHost
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Lines of nodes are dropped because they name no host
              description: Make the shipper send its host; coroner doctor shows what arrives.
  - interval: 1m
    input_series:
      - {series: 'coroner_lines_total{outcome="no_host"}', values: 0x40}
      - {series: 'coroner_lines_total{outcome="noise"}', values: 0+1000x40}
    alert_rule_test:
      - {eval_time: 35m, alertname: CoronerLinesWithoutHost, exp_alerts: []}

  # A search server that stays away.
  - interval: 1m
    input_series:
      - {series: 'coroner_index_stalled_seconds{instance="a"}', values: 0+60x20}
    alert_rule_test:
      - eval_time: 16m
        alertname: CoronerIndexStalled
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations:
              summary: a has not been able to index for 15 minutes
              description: Records wait in Kafka. Its journal says why.
  - interval: 1m
    input_series:
      - {series: 'coroner_index_stalled_seconds{instance="a"}', values: 0+60x10 0x10}
    alert_rule_test:
      - {eval_time: 10m, alertname: CoronerIndexStalled, exp_alerts: []}
      - {eval_time: 16m, alertname: CoronerIndexStalled, exp_alerts: []}

  # A rejected document.
  - interval: 1m
    input_series:
      - {series: 'coroner_index_documents_total{result="dead_letter"}', values: 0 0 1x5}
    alert_rule_test:
      - eval_time: 5m
        alertname: CoronerIndexRejects
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: The search server rejected records
              description: The dead-letter topic has the reason. Mend it, then run coroner index --replay.
  - interval: 1m
    input_series:
      - {series: 'coroner_index_documents_total{result="dead_letter"}', values: 0x5}
      - {series: 'coroner_index_documents_total{result="written"}', values: 0+5x5}
    alert_rule_test:
      - {eval_time: 5m, alertname: CoronerIndexRejects, exp_alerts: []}

  # An output that keeps failing, but not one retry.
  - interval: 1m
    input_series:
      - {series: 'coroner_respond_deliveries_total{output="webhook",outcome="failed"}', values: 0+2x20}
    alert_rule_test:
      - eval_time: 12m
        alertname: CoronerDeliveryFailing
        exp_alerts:
          - exp_labels: {severity: critical, output: webhook}
            exp_annotations:
              summary: Pages are not reaching webhook
              description: The journal of coroner respond says why.
  - interval: 1m
    input_series:
      - {series: 'coroner_respond_deliveries_total{output="webhook",outcome="failed"}', values: 0 1x20}
      - {series: 'coroner_respond_deliveries_total{output="webhook",outcome="delivered"}', values: 0+2x20}
    alert_rule_test:
      - {eval_time: 3m, alertname: CoronerDeliveryFailing, exp_alerts: []}
      - {eval_time: 12m, alertname: CoronerDeliveryFailing, exp_alerts: []}

  # Only standbys.
  - interval: 1m
    input_series:
      - {series: 'coroner_respond_active{instance="a"}', values: 0x10}
    alert_rule_test:
      - eval_time: 6m
        alertname: CoronerNoResponderInCharge
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: Responders run, but none is in charge
              description: Nobody is paged. Their journals say why.
  - interval: 1m
    input_series:
      - {series: 'coroner_respond_active{instance="a"}', values: 0x10}
      - {series: 'coroner_respond_active{instance="b"}', values: 1x10}
    alert_rule_test:
      - {eval_time: 6m, alertname: CoronerNoResponderInCharge, exp_alerts: []}

  # A latch that nobody lifts.
  - interval: 1m
    input_series:
      - {series: 'coroner_respond_latched_clusters', values: 1x70}
    alert_rule_test:
      - eval_time: 61m
        alertname: CoronerCommandsLatched
        exp_alerts:
          - exp_labels: {severity: info}
            exp_annotations:
              summary: A storm has latched the commands of coroner respond
              description: Once it is understood, run coroner respond --lift-latch CLUSTER.
  - interval: 1m
    input_series:
      - {series: 'coroner_respond_latched_clusters', values: 1x30 0x40}
    alert_rule_test:
      - {eval_time: 61m, alertname: CoronerCommandsLatched, exp_alerts: []}

  # A poller that fails, and one that only polls seldom.
  - interval: 1m
    input_series:
      - {series: 'coroner_poll_age_seconds{instance="a"}', values: 0+60x20}
      - {series: 'coroner_poll_failures_total{instance="a",cause="slow"}', values: 0+1x20}
      - {series: 'coroner_poll_age_seconds{instance="b"}', values: 0+60x20}
      - {series: 'coroner_poll_failures_total{instance="b",cause="slow"}', values: 0x20}
    alert_rule_test:
      - {eval_time: 10m, alertname: CoronerPollFailing, exp_alerts: []}
      - eval_time: 17m
        alertname: CoronerPollFailing
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations:
              summary: a has sent no poll for 15 minutes
              description: Which nodes are out is known only from the logs. Its journal says why.

  # A slurmdbd that stays away, and one that refuses a question every hour.
  - interval: 1m
    input_series:
      - {series: 'coroner_poll_accounting_failures_total{instance="a"}', values: 0+1x60}
      - {series: 'coroner_poll_accounting_failures_total{instance="b"}', values: 0 1x59}
    alert_rule_test:
      - {eval_time: 20m, alertname: CoronerAccountingFailing, exp_alerts: []}
      - eval_time: 35m
        alertname: CoronerAccountingFailing
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations:
              summary: a gets no answers from Slurm's accounting
              description: Victims may lack their owners, and a black hole may go unseen. Its journal says why.
