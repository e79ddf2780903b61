# Ships Slurm's log files to Slurm Coroner, with what the kernel, GPFS, the probe and Slurm's clients send to syslog.
# The same file fits nodes and controllers. Add no filter on the text: any error: or fatal: line may explain a failure.
# Run: never. It follows Vector's documentation.
#
# Set the broker and the two paths. With several clusters, send each to the topic slurm.logs.CLUSTER.
#
# Slurm's logs have mode 0600, and Vector runs as a user of its own. With `systemctl edit vector`, add:
#   [Service]
#   AmbientCapabilities=CAP_DAC_READ_SEARCH

sources:
  # SlurmdLogFile and SlurmctldLogFile.
  slurm_files:
    type: file
    include:
      - /var/log/slurm/slurmd.log
      - /var/log/slurm/slurmctld.log
    offset_key: offset
    max_line_bytes: 131072
    # A file is known by its first line. With device_and_inode, reading would stall after a copytruncate.
    fingerprint:
      strategy: checksum

  # If Slurm logs to syslog, add slurmd, slurmstepd and slurmctld here and remove the source above; never use both.
  # Do not filter by unit: slurmstepd is not in slurmd.service.
  # From Slurm 25.11 on, ship the files: slurmstepd then has no fixed identifier.
  slurm_journal:
    type: journald
    include_matches:
      SYSLOG_IDENTIFIER: [kernel, mmfs, coroner-probe, srun, salloc, sbatch, scancel]

transforms:
  # This host's offset from UTC, since Slurm's times state none.
  slurm_zoned:
    type: remap
    inputs: [slurm_files, slurm_journal]
    source: '.timezone = format_timestamp!(now(), format: "%:z", timezone: "local")'

sinks:
  coroner:
    type: kafka
    inputs: [slurm_zoned]
    bootstrap_servers: kafka.example.org:9092
    topic: slurm.logs
    key_field: host
    compression: lz4
    # The text codec would drop the host.
    encoding:
      codec: json
    # A position moves on only once Kafka has the line, however long that takes.
    acknowledgements:
      enabled: true
    message_timeout_ms: 0
    librdkafka_options:
      enable.idempotence: "true"
