# shellcheck shell=bash disable=SC2154 # steps.bash sets these variables
# Builds the site of the story: one host that is controller, node and monitoring at once.

# Covers the places that the daemons and the package write to, so that nothing outside changes.
cover_host() {
    hostname cn01
    ip link set lo up
    # With no address but 127.0.0.1, the C library tells Slurm that there is no IPv4.
    ip address add 127.0.0.2/8 dev lo
    mount -t tmpfs -o mode=755 live /run
    for place in /etc /usr /var; do
        mkdir -p /run/changed$place /run/overlay$place
        mount -t overlay -o lowerdir=$place,upperdir=/run/changed$place,workdir=/run/overlay$place live $place
    done
    for place in /etc/slurm /var/spool /var/log; do
        mount -t tmpfs -o mode=755 live $place
    done
    mkdir -p /run/{munge,freezer,cgroup2,scratch,story} /var/spool/{slurmctld,slurmd,rsyslog} /var/log/slurm
    echo '127.0.0.1 localhost cn01 cn02 cn03' >/etc/hosts
    hostname >/etc/hostname
    mount --bind "$logs" /var/log/slurm
    mount --bind "$cgroup" /run/freezer
    mount --bind "$unified" /run/cgroup2
    mount -t tmpfs live /sys/fs/cgroup
    mkdir /sys/fs/cgroup/freezer
    mount --bind /run/freezer /sys/fs/cgroup/freezer
    cd /run/story || exit
}

# usage: start NAME COMMAND...
start() {
    "${@:2}" </dev/null >"$logs/$1.out" 2>&1 &
}

install_package() { dpkg -i "$package" >"$logs/dpkg.out" 2>&1; }

start_poller() {
    install -o 65534 -m 600 data/client.properties /run/poller.properties
    start poll "${as_user[@]}" CORONER_JAVA_OPTS=-XX:-UsePerfData coroner poll --command-config /run/poller.properties
}

start_rsyslog() {
    echo 'global(workDirectory="/var/spool/rsyslog")' >rsyslog.conf
    local login
    login=$(sed -n 's/^\(security\|sasl\).*/"&", /p' data/kcat.conf | tr -d '\n')
    # The embedded broker has no TLS, and a login of its own.
    sed -E -e 's/kafka.example.org:9092/127.0.0.1:9092/' -e '/^ *"(security|sasl)\./d' -e "s/confParam=\[/&$login/" \
        "$home/connectors/rsyslog/slurm-coroner.conf" >>rsyslog.conf
    start rsyslog rsyslogd -n -f "$PWD/rsyslog.conf" -i "$PWD/rsyslog.pid"
}

start_alertmanager() {
    start pager python3 "$home/live/pager.py" 9094
    sed -e "s|# Put the pager here.|webhook_configs: [{url: 'http://127.0.0.1:9094/'}]|" \
        -e 's/group_interval: 1m/group_interval: 5s/' "$home/connectors/alertmanager/alertmanager.yml" >alertmanager.yml
    start alertmanager prometheus-alertmanager --config.file=alertmanager.yml --storage.path=alerts \
        --web.listen-address=127.0.0.1:9093 --cluster.listen-address=
}

configure_coroner() {
    install -m 755 "$home"/connectors/slurm/coroner-{resume,job-gone} /etc/slurm/
    # The node is this host, so the check needs no ssh.
    # shellcheck disable=SC2016
    printf '#!/bin/sh\nexec /etc/slurm/coroner-job-gone "$2"\n' >/etc/slurm/check
    chmod 755 /etc/slurm/check
    cat >coroner.conf <<END
cluster = live
data-dir = $PWD/data
respond.alertmanager = http://127.0.0.1:9093
respond.dry-run = false
END
    export CORONER_CONFIG=$PWD/coroner.conf
    export CORONER_JAVA_OPTS="-XX:-UsePerfData -Djava.io.tmpdir=$PWD"
}

shorten_waits() {
    cat >>coroner.conf <<END
poll.interval = 2s
respond.hold = 5s
respond.wait = 0
# The scenes share one node. As one flapping node, they would keep a page firing for an hour.
respond.flapping.gap = 0
respond.command.resume = /etc/slurm/coroner-resume --check /etc/slurm/check
respond.retry.interval = 5s
END
}
