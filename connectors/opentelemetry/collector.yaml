# Ships Slurm's log files to Slurm Coroner, with what the kernel, GPFS, the probe and Slurm's clients send to syslog.
# The same file fits nodes and controllers. Add no filter on the text: any error: or fatal: line may explain a failure.
# Run: never. It follows the documentation of the Collector's contrib distribution, 0.153 and later. Before that,
# resource_detection was called resourcedetection; before 0.149, file_log was filelog.
#
# Set the broker and the two paths, and create /var/lib/otelcol/slurm for the Collector's user. With several clusters,
# send each to the topic slurm.logs.CLUSTER.
#
# Slurm's logs have mode 0600, and the Collector runs as a user of its own. With `systemctl edit otelcol-contrib`, add:
#   [Service]
#   AmbientCapabilities=CAP_DAC_READ_SEARCH
#   SupplementaryGroups=systemd-journal

extensions:
  # Without it, positions and the queue are lost at a restart.
  file_storage:
    directory: /var/lib/otelcol/slurm

receivers:
  # SlurmdLogFile and SlurmctldLogFile.
  file_log:
    include:
      - /var/log/slurm/slurmd.log
      - /var/log/slurm/slurmctld.log
    start_at: beginning
    storage: file_storage
    include_file_path: true
    retry_on_failure:
      enabled: true
      max_elapsed_time: 0

  # If Slurm logs to syslog, add slurmd, slurmstepd and slurmctld here and remove the receiver above; never use both.
  # Do not filter by unit: slurmstepd is not in slurmd.service.
  # From Slurm 25.11 on, ship the files: slurmstepd then has no fixed identifier.
  journald:
    identifiers: [kernel, mmfs, coroner-probe, srun, salloc, sbatch, scancel]
    priority: debug
    storage: file_storage
    retry_on_failure:
      enabled: true
      max_elapsed_time: 0

processors:
  # A tailed line has no host of its own.
  resource_detection:
    detectors: [system]
    system:
      hostname_sources: [os]
  # This host's offset from UTC, since Slurm's times state none.
  transform/zone:
    log_statements:
      - set(resource.attributes["timezone"], FormatTime(Now(), "%z"))
  # Add no batch processor: it drops what a full queue turns away.

exporters:
  kafka:
    brokers: ["kafka.example.org:9092"]
    logs:
      topic: slurm.logs
      # The raw encoding would drop the host.
      encoding: otlp_proto
    partition_logs_by_resource_attributes: true
    producer:
      required_acks: -1
      compression: lz4
    # By default it gives up after five minutes.
    retry_on_failure:
      max_elapsed_time: 0
    sending_queue:
      num_consumers: 1
      storage: file_storage
      # While Kafka is away, a full queue holds the receivers back and rejects nothing.
      block_on_overflow: true
      # Keeps a record under the 1 MB that a broker takes by default.
      batch:
        sizer: bytes
        min_size: 65536
        max_size: 524288
        flush_timeout: 1s

service:
  extensions: [file_storage]
  pipelines:
    logs:
      receivers: [file_log, journald]
      processors: [resource_detection, transform/zone]
      exporters: [kafka]
