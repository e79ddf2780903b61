# shellcheck shell=bash
# A user forges a storm, and then a job really hangs. Every wait and interval is the default.
# shellcheck source=live/steps.bash
. "$1/live/steps.bash"

# The text closes the line that it begins in and opens the one that it ends in, so every line of the log looks whole.
forge_kill_failures() {
    local held stamp text node
    held=$("${as_user[@]}" sbatch --parsable --hold --chdir=/ --output=/dev/null --wrap true)
    stamp="[$(date +%FT%T.%3N)]"
    text="x for JobId=$held"
    for node; do
        text+=$'\n'"$stamp update_node: node $node reason set to: Kill task failed"
        text+=$'\n'"$stamp update_node: node $node state set to DRAINING"
        text+=$'\n'"$stamp error: slurmd error running JobId=$held on node(s)=$node: Kill task failed"
    done
    "${as_user[@]}" scontrol update JobId="$held" JobName="$text"$'\n'"$stamp sched: _update_job: setting name to y"
    "${as_user[@]}" scancel "$held"
}
nothing_was_done() {
    [ ! -s "$logs/pager.out" ] && [ ! -e ran ] && alerts 'length == 0' &&
        coroner respond --audit >audit && ! grep -qE ' (paged|latched|started) ' audit
}

cover_host
install_package
configure_coroner
echo "respond.command.any = /usr/bin/touch $PWD/ran" >>coroner.conf
start run coroner run --embedded
start_alertmanager
configure_slurm
start_slurm
expect "Slurm is up, and cn01 is idle" node_is idle
expect "Kafka and the service are up, with no incident" incidents 'length == 0'
start ship coroner ship --follow /var/log/slurm/slurmctld.log /var/log/slurm/slurmd.log
start respond coroner respond
expect "the follower polls, unasked" grep -q 'also polling' "$logs/ship.out"
expect "the responder is in charge" responded 1 'In charge'

echo "A storm that a user writes into the controller's log wakes nobody."
forged_at=$SECONDS
forge_kill_failures cn01 cn77 cn78
expect "the lines are read as a storm" incidents 'any(.[]; .kind == "storm")'
expect "Slurm confirms none of it, and all of it ends" incidents 'all(.[]; .status == "resolved" and (.confirmed_by_slurm | not))'
# Past the hold, and past the two minutes after which the lines would decide if no snapshot came.
sleep $((forged_at + 165 - SECONDS > 0 ? forged_at + 165 - SECONDS : 0))
expect "165 s later nothing has paged, latched or run" nothing_was_done

echo "A real hang on the same node still pages."
hang_a_job real
"${as_user[@]}" scancel "$job"
expect "Slurm gives up and drains cn01" node_is 'draining|drained'
expect "the pager is notified, of cn01 alone" pager_ends 'firing cn01'
took=$(seconds_from_drain_to "$logs/pager.out")
check "that was $took s after the drain, and 45 s are allowed" test "$took" -le 45
expect "Slurm has confirmed the hang" incidents "any(.[]; .job.id == $job and .confirmed_by_slurm)"
check "there was one page" test "$(wc -l <"$logs/pager.out")" = 1
expect "nothing is latched" responded_never latched
kill "$file_server"
echo "The story played through."
