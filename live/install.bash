# shellcheck shell=bash
# An administrator installs the package on a controller with a year of accounting. The one setting is the webhook.
# shellcheck source=live/steps.bash
. "$1/live/steps.bash"
# shellcheck source=live/systemd.bash
. "$1/live/systemd.bash"
credentials=/var/lib/slurm-coroner-credentials

# Slurm cannot date an event back, so the past goes straight into its database: 20 outages a day on 2,000 nodes.
past=7200
write_the_past() {
    sacctmgr --immediate add cluster other >/dev/null
    sql slurm_acct_db <<END
insert into live_event_table (time_start, time_end, node_name, cluster_nodes, reason, reason_uid, state, tres)
select unix_timestamp() - 86400 - seq * 4320, unix_timestamp() - 86400 - seq * 4320 + 600 + seq * 7919 % 80000,
    concat('gpu', lpad(seq * 7 % 2000, 4, '0')), '',
    elt(1 + seq % 4, 'Not responding', 'NHC: GPU 2 has fallen off the bus', 'Kill task failed', 'BIOS update'),
    0, if(seq % 4 = 0, 1, 514), '1=64'
from seq_1_to_$past;
insert into other_event_table select * from live_event_table where node_name = 'gpu0007';
update other_event_table set node_name = 'foreign';
END
}
types() {
    echo "        # $1"
    on_host sh -ec "$1" >>"$logs/typed.out" 2>&1 || { cat "$logs/typed.out" >&2 && exit 1; }
}
has_the_past() { view 'incidents?limit=1' | jq -e ".total == $past"; }
megabytes() { on_host sh -c "cat /sys/fs/cgroup/system.slice/coroner*.service/cgroup.procs |
    xargs -I{} cat /proc/{}/status" | awk -v key="$1:" '$1 == key { sum += $2 } END { printf "%d", sum * 1024 / 1e6 }'; }
status_as_administrator() { setpriv --reuid=admin --regid=admin --init-groups coroner status | grep cn01; }

cover_host
configure_slurm
start_accounting
write_the_past
start_slurm
start_systemd
start webhook python3 "$home/live/pager.py" 9094 --whole
expect "Slurm is up, and cn01 is idle" node_is idle
check "only root can read the controller's log" test "$(stat -c %U:%a /var/log/slurm/slurmctld.log)" = root:600

echo "Three commands install the service."
began=$SECONDS
types "dpkg -i $package"
types "echo 'respond.webhook = http://127.0.0.1:9094/' >>/etc/slurm-coroner/coroner.conf"
types "systemctl enable --now coroner"
started=$SECONDS
expect "it says what it found" eval "grep -c -e '^Cluster: live' -e '^Logs: /var/log/slurm/slurmctld.log' \
    -e '^Accounting: slurmdbd' -e '^Pages: to the webhook' '$logs/coroner.out' | grep -x 4"
expect "it has the past year's $past outages, and none of another cluster" has_the_past
loaded=$((SECONDS - started)) load=$(cut -d' ' -f1 /proc/loadavg)
cpu=$(awk '$1 == "usage_usec" { printf "%d", $2 / 1e6 }' /run/cgroup2/system.slice/coroner.service/cpu.stat)

echo "A real hang pages, and the past does not."
hang_a_job real
"${as_user[@]}" scancel "$job"
expect "Slurm gives up and drains cn01" node_is 'draining|drained'
expect "the webhook has one page, of job $job" paged "map(.incident.job.id) == [$job]"
first_page=$((SECONDS - began))
took=$(seconds_from_drain_to "$logs/webhook.out")
expect "the review counts the past and the hang" says "\"outages\":$((past + 1))," report --format json
useradd --user-group --no-log-init --groups coroner admin
expect "a member of the group coroner sees cn01 in coroner status" status_as_administrator
expect "the service has not restarted" eval 'on_host systemctl show -P NRestarts coroner | grep -x 0'
memory=$(megabytes VmRSS) peak=$(megabytes VmHWM)
kill "$file_server"

echo "The first page came $first_page s after the first command, and $took s after the drain."
echo "The past year was there $loaded s after the start, for $cpu s of the service's CPU, at a load of $load on $(nproc) cores."
echo "The service holds $memory MB, and $peak MB at its peak."
check "the page took at most 45 s, the past a minute, and the service under 600 MB" \
    test "$took" -le 45 -a "$loaded" -le 60 -a "$peak" -gt 0 -a "$peak" -lt 600
echo "The story played through."
