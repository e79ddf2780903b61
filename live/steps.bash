# shellcheck shell=bash
# What the stories share. live/run starts each as the first process of its own namespaces.
set -euo pipefail
[ $$ = 1 ] || { echo "start this with live/run" >&2 && exit 2; }
home=$1 logs=$2 cgroup=$3
# shellcheck source=live/site.bash
. "$home/live/site.bash"
coroner=$home/bin/coroner
as_user=(setpriv --reuid=65534 --regid=65534 --clear-groups env PATH=/usr/bin)

# usage: expect CLAIM COMMAND...    Waits until the command succeeds.
expect() {
    local deadline=$((SECONDS + 180))
    until "${@:2}" >/dev/null 2>"$logs/last-check.out"; do
        if ((SECONDS > deadline)); then
            echo "FAILED: $1" >&2
            exit 1
        fi
        sleep 1
    done
    printf '%4d s  ok  %s\n' $SECONDS "$1"
}
node_is() { [[ $(sinfo -h -n cn01 -o %T) =~ ^($1)$ ]]; }
in_state_d() { grep -q '^State:.D' "/proc/$1/status"; }
incidents() { "$coroner" tail --latest --format json | jq -se "map(select(.status != \"withdrawn\")) | $1"; }
alerts() { amtool --alertmanager.url=http://127.0.0.1:9093 -o json alert query | jq -e "$1"; }
reason_is() { [[ $(sinfo -h -n cn01 -o %E) == *"$1"* ]]; }
pager_ends() { [ "$(tail -n 1 "$logs/pager.out")" = "$1" ]; }
pager_got() { [ "$(tail -n +$((pages + 1)) "$logs/pager.out")" = "$(printf '%s\n' "$@")" ]; }
responded() { [ "$(grep -cE "$2" "$logs/respond.out")" -ge "$1" ]; }
responded_never() { ! grep -q " $1 " "$logs/respond.out"; }
audit_has_one_resume() { [ "$("$coroner" respond --audit | grep -c ' resume done ')" = 1 ]; }
# Both name the same nodes, and the incidents' reasons are Slurm's.
out_as_in_sinfo() {
    local out='map(select(.status == "open" and .outage and .current) | "\(.hostlist) \(.current.reason)") | unique[]'
    local ours
    ours=$("$coroner" tail --latest --format json | jq -sr "$out")
    [ "$ours" = "$(sinfo -R -h -N -o '%N %E' | sort -u)" ]
}
never_resumed() { ! grep -q 'resume done' "$logs/respond.out" && node_is 'draining|drained'; }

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
