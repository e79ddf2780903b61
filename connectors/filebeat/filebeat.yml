# Ships Slurm's log files to Slurm Coroner, with what the kernel, GPFS, the probe and Slurm's clients send to syslog.
# The same file fits nodes and controllers. Add no filter on the text: any error: or fatal: line may explain a failure.
# Run: never. It follows the documentation of Filebeat 8.18 and 9.
#
# Set the broker and the two paths. With several clusters, send each to the topic slurm.logs.CLUSTER.

filebeat.inputs:
  # SlurmdLogFile and SlurmctldLogFile.
  - type: filestream
    id: slurm-files
    paths:
      - /var/log/slurm/slurmd.log
      - /var/log/slurm/slurmctld.log
    # By default a file is ignored until it has 1,024 bytes, which can take a quiet node days after a rotation.
    prospector.scanner.fingerprint.enabled: false
    file_identity.native: ~
    prospector.scanner.check_interval: 2s

  # If Slurm logs to syslog, add slurmd, slurmstepd and slurmctld here and remove the input above; never use both.
  # Do not filter by unit: slurmstepd is not in slurmd.service.
  # From Slurm 25.11 on, ship the files: slurmstepd then has no fixed identifier.
  - type: journald
    id: slurm-journal
    syslog_identifiers: [kernel, mmfs, coroner-probe, srun, salloc, sbatch, scancel]

# This host's offset from UTC, since Slurm's times state none.
processors:
  - add_locale: ~

queue.mem.flush.timeout: 1s

output.kafka:
  hosts: ["kafka.example.org:9092"]
  topic: slurm.logs
  key: "%{[host.name]}"
  required_acks: -1
  compression: lz4
  # Kafka 4 refuses older protocols.
  version: 2.1.0
