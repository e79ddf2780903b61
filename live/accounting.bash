# shellcheck shell=bash
# Three nodes and a slurmdbd. No node's log is read, so only accounting can tell whose the jobs were.
# shellcheck source=live/steps.bash
. "$1/live/steps.bash"

# usage: submit USER NODES SCRIPT [OPTION...]    Prints the job's id.
submit() {
    setpriv --reuid="$1" --regid="$1" --clear-groups env PATH=/usr/bin \
        sbatch --parsable --chdir=/ --output=/dev/null --nodelist="$2" "${@:4}" --wrap "$3"
}
running() { [ "$(squeue -h -t running | wc -l)" = "$1" ]; }
queue_is_empty() { [ -z "$(squeue -h)" ]; }
metric_is() { curl -sf http://127.0.0.1:9470/metrics | grep -qE "^$1 $2\$"; }

cover_host
install_package
for user in alice bob carol; do
    useradd --user-group --no-log-init $user
done
configure_slurm
configure_more_nodes
start_accounting
start_slurm
power_on cn02
power_on cn03
expect "Slurm is up, and three nodes are idle" eval 'node_is idle && node_is idle cn02 && node_is idle cn03'
start webhook python3 "$home/live/pager.py" 9094 --whole
cat >coroner.conf <<END
data-dir = $PWD/data
poll.interval = 5s
respond.webhook = http://127.0.0.1:9094/
respond.wait = 20s
END
export CORONER_CONFIG=$PWD/coroner.conf CORONER_JAVA_OPTS="-XX:-UsePerfData -Djava.io.tmpdir=$PWD"
start run coroner run --local
expect "the service has asked slurmdbd" grep -q "loaded the past year" "$logs/run.out"
expect "there is no incident" incidents 'length == 0'

echo "A node dies under two jobs, and its incident names both owners."
wide=$(submit alice 'cn[02-03]' 'srun sleep 900' --no-requeue)
small=$(submit bob cn03 'sleep 900')
expect "jobs $wide and $small run on cn03" running 2
# This one fails by itself, beside the wide job, and is nobody's victim.
submit carol cn02 'sleep 15; exit 2' >/dev/null
power_off cn03
expect "Slurm gives cn03 up" node_is 'down\*?' cn03
expect "its one incident names alice, whose job was killed, and bob, whose job was requeued" incidents "length == 1 and (.[0] |
    .nodes == [\"cn03\"] and .confirmed_by_slurm and (.victims | map([.job.id, .job.user_name, .how, .certain])) ==
    [[$wide, \"alice\", \"killed\", true], [$small, \"bob\", \"requeued\", true]])"
expect "the page names both" paged 'length == 1 and (.[0].description | contains("alice") and contains("bob"))'
expect "why $wide names the node" says cn03 why "$wide"
scancel "$small"

echo "A black hole is found from the controller's log and sacct."
expect "the queue is empty" queue_is_empty
power_on cn03
expect "cn03 answers again" node_is down cn03
scontrol update NodeName=cn03 State=RESUME
expect "its outage is over" incidents 'all(.[]; .status == "resolved")'
submit carol cn02 'cd /run/scratch/data' >/dev/null
expect "a job has ended well on cn02" queue_is_empty
rmdir /run/nodes/cn02/data
for _ in 1 2 3; do
    for user in alice bob carol; do
        submit $user cn02 'cd /run/scratch/data' >/dev/null
        submit $user cn03 'cd /run/scratch/data && sleep 1' >/dev/null
    done
    expect "three users' jobs have failed on cn02, and ended well on cn03" queue_is_empty
done
hole='map(select(.kind == "node_fault"))'
expect "cn02 has a node_fault with those victims, which advises a drain" incidents "$hole | length == 1 and (.[0] |
    .nodes == [\"cn02\"] and .status == \"open\" and any(.actions[]; .kind == \"drain\") and .victim_count == 9
    and (.victims | map(.job.user_name) | unique) == [\"alice\", \"bob\", \"carol\"])"
expect "to Slurm it is a healthy node" node_is idle cn02
expect "status gives the command that drains it" says 'scontrol update .*cn02.*DRAIN' status
expect "it pages" paged 'any(.[]; .incident.kind == "node_fault")'
mkdir /run/nodes/cn02/data
submit alice cn02 'cd /run/scratch/data' >/dev/null
expect "a job that ends well there resolves it" incidents "$hole | map(.status) == [\"resolved\"]"

echo "A slurmdbd that hangs delays no snapshot, and what it missed comes later."
kill -STOP "$slurmdbd"
last=$(submit carol cn03 'sleep 900' --no-requeue)
expect "job $last runs on cn03" running 1
expect "sacct gets no answer" grep -q 'the runs that ended are not known yet' "$logs/run.out"
scontrol update NodeName=cn03 State=DOWN Reason='smoke from PSU 2'
smoke='map(select(.outage.reason == "smoke from PSU 2"))[0]'
expect "a snapshot still confirms that cn03 is down" incidents "$smoke | .confirmed_by_slurm and .current.reason_by == \"root\""
expect "no poll of the nodes has failed" metric_is 'coroner_poll_failures_total\{cause="slow"\}' '0(\.0)?'
kill -CONT "$slurmdbd"
expect "once slurmdbd answers, the victim has its owner" incidents "$smoke | .victims | map(.job.user_name) == [\"carol\"]"

echo "Slurm's own tables give the same, with no service."
sacctmgr -P show event All_Time >"$logs/events.txt"
sacct -a -X -D -P -S now-1hours -o JobID,User,State,ExitCode,Start,End,NodeList >"$logs/sacct.txt"
expect "the review of sacctmgr's events has both outages" eval "says '\"outages\":2,' report --format json - <'$logs/events.txt'"
expect "with sacct, it has every victim" eval "says '\"victims\":12,\"users\":3' report --format json '$logs'/{events,sacct}.txt"
echo "The story played through."
