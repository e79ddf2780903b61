# shellcheck shell=bash disable=SC2154 # steps.bash sets logs
# Boots a real systemd beside Slurm. It knows no unit but the package's, and can change no setting of the kernel.

start_systemd() {
    local place units=/lib/systemd/system
    mkdir /run/targets /run/devices
    cp $units/{sysinit,basic,multi-user,network-online,shutdown}.target /run/targets/
    for place in $units /lib/systemd/system-generators /etc/systemd; do
        mount -t tmpfs -o mode=755 live "$place"
    done
    cp /run/targets/* $units/
    # There is no journal.
    mkdir -p /etc/systemd/system/service.d
    printf '[Service]\nStandardOutput=append:%s\nStandardError=inherit\n' /var/log/slurm/%N.out \
        >/etc/systemd/system/service.d/output.conf
    start systemd sh -ec "echo \$\$ >/run/cgroup2/cgroup.procs
        exec unshare --mount --pid --cgroup --mount-proc --kill-child bash -ec '$(declare -f boot_systemd); boot_systemd'"
    local parent=$!
    expect "systemd is up" eval "systemd=\$(pgrep -P $parent) && on_host systemctl is-active multi-user.target"
}

boot_systemd() {
    mount -t tmpfs -o mode=755 live /run/devices
    mkdir /run/devices/{pts,shm}
    for device in null zero full random urandom tty ptmx; do
        cp -a /dev/$device /run/devices/
    done
    mount --move /run/devices /dev
    # Java would read a mount of cgroup v1 that it can list, though it is covered.
    while umount --lazy /sys/fs/cgroup 2>/dev/null; do :; done
    umount /run/freezer /run/cgroup2
    mount -t cgroup2 live /sys/fs/cgroup
    mount -o remount,bind,ro /sys
    mount --bind -o ro /proc/sys /proc/sys
    container=live exec setpriv --bounding-set=-sys_time,-sys_module,-sys_boot,-sys_rawio \
        /lib/systemd/systemd --unit=multi-user.target --log-target=null
}

# systemctl and the package's scripts must see systemd as the first process.
on_host() { nsenter --target "$systemd" --mount --pid --wd=. "$@"; }
