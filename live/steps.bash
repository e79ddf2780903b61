# shellcheck shell=bash disable=SC2034,SC2154 # it shares variables with the stories
# What the stories share. live/run starts each as the first process of its own namespaces.
set -euo pipefail
[ $$ = 1 ] || { echo "start this with live/run" >&2 && exit 2; }
home=$1 logs=$2 cgroup=$3 unified=$4 package=$5
# shellcheck source=live/site.bash
. "$home/live/site.bash"
# shellcheck source=live/slurm.bash
. "$home/live/slurm.bash"
as_user=(setpriv --reuid=65534 --regid=65534 --clear-groups env PATH=/usr/bin)

# usage: expect CLAIM COMMAND...    Waits until the command succeeds.
expect() {
    local deadline=$((SECONDS + ${patience:-180}))
    until "${@:2}" >/dev/null 2>"$logs/last-check.out"; do
        if ((SECONDS >= deadline)); then
            echo "FAILED: $1" >&2
            exit 1
        fi
        sleep 1
    done
    printf '%4d s  ok  %s\n' $SECONDS "$1"
}
# The same, with no waiting.
check() { patience=0 expect "$@"; }
node_is() { [[ $(sinfo -h -n "${2:-cn01}" -o %T) =~ ^($1)$ ]]; }
in_state_d() { grep -q '^State:.D' "/proc/$1/status"; }
view() { curl -sSf -H "Authorization: Bearer $(cat "${credentials:-data}/view-token")" "http://127.0.0.1:9480/api/v1/$1"; }
incidents() { view incidents | tee "$logs/incidents.json" | jq -e ".incidents | $1"; }
says() { coroner "${@:2}" >"$logs/last-answer.out" && grep -qE "$1" "$logs/last-answer.out"; }
paged() { jq -se "map(select(.status == \"firing\")) | $1" "$logs/webhook.out"; }
alerts() { amtool --alertmanager.url=http://127.0.0.1:9093 -o json alert query | jq -e "$1"; }
reason_is() { [[ $(sinfo -h -n cn01 -o %E) == *"$1"* ]]; }
pager_ends() { [ "$(tail -n 1 "$logs/pager.out")" = "$1" ]; }
pager_got() { [ "$(tail -n +$((pages + 1)) "$logs/pager.out")" = "$(printf '%s\n' "$@")" ]; }
responded() { [ "$(grep -cE "$2" "$logs/respond.out")" -ge "$1" ]; }
responded_never() { ! grep -q " $1 " "$logs/respond.out"; }
audit_has_one_resume() { [ "$(coroner respond --audit | grep -c ' resume done ')" = 1 ]; }
# Both name the same nodes, and the incidents' reasons are Slurm's.
out_as_in_sinfo() {
    local out='map(select(.status == "open" and .outage and .current) | "\(.hostlist) \(.current.reason)") | unique[]'
    local ours
    ours=$(coroner tail --latest --format json | jq -sr "$out")
    [ "$ours" = "$(sinfo -R -h -N -o '%N %E' | sort -u)" ]
}
never_resumed() { ! grep -q 'resume done' "$logs/respond.out" && node_is 'draining|drained'; }

# usage: seconds_from_drain_to FILE    Up to the last write to that file.
seconds_from_drain_to() {
    local drained
    drained=$(grep 'node cn01 state set to DRAIN' "$logs/slurmctld.log" | tail -n 1 | cut -c2-24)
    echo $((($(date -r "$1" +%s%3N) - $(date -d "$drained" +%s%3N) + 999) / 1000))
}

# usage: hang_a_job NAME    Sets job, task and file_server.
hang_a_job() {
    mkdir "/run/scratch/$1"
    start "mount-$1" python3 "$home/live/hung_mount.py" "/run/scratch/$1"
    file_server=$!
    expect "a file system that never answers is mounted" grep -q mounted "$logs/mount-$1.out"
    job=$("${as_user[@]}" sbatch --parsable --chdir=/ --output=/dev/null --wrap "exec cat /run/scratch/$1/input")
    expect "job $job reads from it" grep -q '^holding' "$logs/mount-$1.out"
    task=$(awk '$1 == "holding" { print $2; exit }' "$logs/mount-$1.out")
}
