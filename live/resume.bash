# shellcheck shell=bash
# Three scenes of one node, shipped by rsyslog and polled by a user with no privilege.
# shellcheck source=live/steps.bash
. "$1/live/steps.bash"

cover_host
install_package
configure_coroner
shorten_waits
start run coroner run --embedded
start_alertmanager
configure_slurm
start_slurm
expect "Slurm is up, and cn01 is idle" node_is idle
expect "Kafka and the service are up, with no incident" incidents 'length == 0'

echo "A node that was drained before the logs begin is never resumed."
hang_a_job first
# A reason that named a broken part would make the next scene's hang the third fault of a repeat offender.
scontrol update NodeName=cn01 State=DRAIN Reason="kept for a benchmark, do not resume"
# The log is rotated away, as logrotate does it.
mv "$logs/slurmctld.log" "$logs/rotated-away"
kill -USR2 "$(cat /run/slurmctld.pid)"
expect "the controller has begun a new log" test -e "$logs/slurmctld.log"
start_rsyslog
start_poller
start respond coroner respond
expect "the responder is in charge" responded 1 'In charge'
expect "a poll, made with no privilege, shows the drain" out_as_in_sinfo
"${as_user[@]}" scancel "$job"
expect "a kill failure overwrites the reason" reason_is 'Kill task failed'
held="map(select(.kind == \"unkillable_step\" and .job.id == $job)) | length == 1 and (.[0] |
    .outage.held_by_admin and all(.actions[]; .kind != \"resume\"))"
expect "its incident is held, and advises no resume" incidents "$held"
expect "it has the probe's stack, and the file system stands against a resume" incidents "any(.[]; .job.id == $job
    and any(.resume.against[]?; .code == \"fault\")
    and any(.processes[]; .pid == $task and .state == \"D\" and any(.stack[]; startswith(\"fuse\"))))"
expect "the pager is notified" grep -q 'firing cn01' "$logs/pager.out"
kill "$file_server"
expect "once released, the task dies" test ! -e "/proc/$task"
sleep 20
expect "four retry intervals later, nothing has resumed cn01" never_resumed
expect "the nodes that are out are those of sinfo -R" out_as_in_sinfo
scontrol update NodeName=cn01 State=RESUME
expect "the administrator's resume resolves everything" incidents 'all(.[]; .status == "resolved")'
expect "the alert clears" alerts 'length == 0'
expect "the pager has had its all-clear" pager_ends 'resolved cn01'

echo "A node that only a stuck task has drained is resumed once the task is gone."
pages=$(wc -l <"$logs/pager.out")
# The probe would show the file system, and no line can tell that this one answers again.
printf '#!/bin/sh\n' >/etc/slurm/coroner-probe
hang_a_job second
"${as_user[@]}" scancel "$job"
expect "after scancel its task, pid $task, is in state D" in_state_d "$task"
expect "Slurm gives up and drains cn01" node_is 'draining|drained'
open='map(select(.status == "open" and .kind != "repeated_kills"))'
expect "one incident is open: a confirmed unkillable_step of job $job, by name" incidents "$open | length == 1 and (.[0] |
    .kind == \"unkillable_step\" and .confidence == \"confirmed\" and .job.id == $job and .job.user_name == \"nobody\")"
expect "the alert fires" alerts 'map(.labels.node) == ["cn01"]'
expect "the pager is notified" pager_got 'firing cn01'
expect "the resume is refused, twice, because of pid $task" responded 2 "resume not_yet .*pid $task in state D"
expect "cn01 is still drained" node_is 'draining|drained'
kill "$file_server"
expect "once released, the task dies" test ! -e "/proc/$task"
expect "the resume happens" responded 1 'resume done .*resumed cn01'
expect "cn01 is idle" node_is idle
expect "the incident resolves" incidents "$open | length == 0"
expect "the alert clears" alerts 'length == 0'
expect "the pager has had one page and one all-clear" pager_got 'firing cn01' 'resolved cn01'
expect "the audit record holds one resume" audit_has_one_resume
expect "the nodes that are out are those of sinfo -R" out_as_in_sinfo

echo "A reboot that times out leaves no line in the log, and shows as out."
scontrol reboot ASAP nextstate=RESUME reason="kernel update" cn01
expect "the reboot is issued" reason_is 'reboot issued'
kill "$(cat /run/slurmd.pid)"
expect "Slurm gives the node up" reason_is 'reboot timed out'
expect "it is out, and no longer planned" incidents "$open | length == 1 and (.[0] |
    .planned == null and .current.state == \"down\" and (.current.reason | endswith(\"reboot timed out\")))"
expect "the nodes that are out are those of sinfo -R" out_as_in_sinfo
echo "The story played through."
