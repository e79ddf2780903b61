# shellcheck shell=bash disable=SC2154 # steps.bash sets home and logs
# Starts Slurm's daemons. cn01 is this host, which is also the controller.
declare -A power

configure_slurm() {
    install -m 755 "$home/connectors/slurm/coroner-probe" /etc/slurm/
    echo CgroupPlugin=cgroup/v1 >/etc/slurm/cgroup.conf
    cat >/etc/slurm/slurm.conf <<END
ClusterName=live
SlurmctldHost=cn01
SlurmUser=root
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
StateSaveLocation=/var/spool/slurmctld
SlurmdSpoolDir=/var/spool/slurmd/%n
SlurmctldLogFile=/var/log/slurm/slurmctld.log
SlurmdLogFile=/var/log/slurm/slurmd.log
ProctrackType=proctrack/cgroup
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
MailProg=/bin/true
KillWait=5
UnkillableStepTimeout=20
UnkillableStepProgram=/etc/slurm/coroner-probe
RebootProgram=/bin/true
ResumeTimeout=20
SlurmdParameters=config_overrides
NodeName=cn01 CPUs=1
PartitionName=batch Nodes=ALL Default=YES
END
    (umask 077 && head -c 256 /dev/urandom >munge.key)
    munged --force --key-file="$PWD/munge.key" --seed-file="$PWD/munge.seed" --log-file="$logs/munged.log"
}

start_slurm() {
    slurmctld
    slurmd
}

sql() { mariadb --no-defaults --socket=/run/database.sock --batch --skip-column-names "$@"; }

# Goes between configure_slurm and start_slurm. Sets slurmdbd, its process id.
start_accounting() {
    install -m 600 /dev/stdin /etc/slurm/slurmdbd.conf <<END
DbdHost=cn01
CommunicationParameters=NoInAddrAny
SlurmUser=root
StorageType=accounting_storage/mysql
StorageHost=127.0.0.1
StorageUser=root
LogFile=/var/log/slurm/slurmdbd.log
END
    printf '%s\n' AccountingStorageType=accounting_storage/slurmdbd AccountingStorageHost=cn01 >>/etc/slurm/slurm.conf
    local database=(--no-defaults --user=root --datadir=/run/database --innodb-log-file-size=8M)
    mariadb-install-db "${database[@]}" >"$logs/database-install.out" 2>&1
    start database mariadbd "${database[@]}" --socket=/run/database.sock --bind-address=127.0.0.1 --skip-grant-tables
    expect "MariaDB is up" sql -e 'select 1'
    start slurmdbd slurmdbd -D
    # shellcheck disable=SC2034
    slurmdbd=$!
    expect "slurmdbd is up" sacctmgr show cluster
    sacctmgr --immediate add cluster live >/dev/null
}

# Two more nodes, which the controller gives up after 20 s of silence. Goes before start_slurm.
configure_more_nodes() {
    printf '%s\n' SlurmdTimeout=20 'NodeName=cn0[2-3] CPUs=4 Port=[17002-17003]' >>/etc/slurm/slurm.conf
}

# usage: power_on NODE    The node has its own processes, host name, cgroups, log and /run/scratch.
power_on() {
    mkdir -p "/run/freezer/$1" "/run/nodes/$1/data"
    start "slurmd-$1" unshare --mount --pid --uts --mount-proc --kill-child sh -ec "
        hostname $1
        mount --bind /run/freezer/$1 /sys/fs/cgroup/freezer
        mount --bind /run/nodes/$1 /run/scratch
        slurmd -D -N $1 -L /var/log/slurm/slurmd-$1.log & wait"
    power[$1]=$!
    disown
}

# Ends slurmd and every job of the node at once.
power_off() { kill -KILL "${power[$1]}"; }
