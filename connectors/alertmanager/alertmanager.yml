# Routes for `coroner respond`. This file runs as it is; a site with its own copies the three child routes,
# the receiver `nobody` and the inhibit rule, and names its own receiver in place of `slurm-on-call`.
#
# alertname           other labels                  stands for
# SlurmNodeIncident   cluster, node, severity       a node
# SlurmStorm          cluster, storm, severity      a storm, by its first id
# SlurmIncident       cluster, incident, severity   repeated kills, a hang on an unknown node, `capacity` or `test`
# SlurmStormMember    cluster, node, storm          a node that paged before its storm formed; goes to nobody
#
# The first three also have `urgency`: page, or ticket for a routine fault of a fleet.
# Labels stay as they were when the page fired. A page that fires again after an ack or planned work gets the label
# `round`, from 2. What can change is in the annotations: summary, description (all that a person needs to begin),
# link, incident, kind, confidence, current_severity and nodes.
route:
  receiver: slurm-on-call
  routes:
    # These only say which nodes a storm speaks for.
    - matchers: ['alertname="SlurmStormMember"']
      receiver: nobody
      group_by: [cluster]

    # Routine faults are one notification a day for each cluster. Name a receiver that wakes nobody, if you have one.
    - matchers: ['alertname="SlurmNodeIncident"', 'urgency="ticket"']
      receiver: slurm-on-call
      group_by: [cluster]
      group_wait: 24h
      group_interval: 24h
      repeat_interval: 24h

    # A group for each node and each storm: in a shared group, every change would notify about all of them again.
    - matchers: ['alertname=~"SlurmNodeIncident|SlurmStorm|SlurmIncident"']
      receiver: slurm-on-call
      group_by: [alertname, cluster, node, storm, incident]
      # The responder has already waited for respond.hold.
      group_wait: 5s
      group_interval: 1m
      repeat_interval: 12h

# A storm silences its own members and no other node. Those that had not paged before it send no alert at all.
inhibit_rules:
  - source_matchers: ['alertname="SlurmStormMember"']
    target_matchers: ['alertname="SlurmNodeIncident"']
    equal: [cluster, node]

receivers:
  - name: nobody
  - name: slurm-on-call
    # Put the pager here.
