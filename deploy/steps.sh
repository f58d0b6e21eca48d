# shellcheck shell=sh
# The steps that the installers of a node and of the hub share. Each is safe to take twice.
# The installer sets $part (node or hub) and $bundle (its own folder) before it reads this file.

: "${part:?}" "${bundle:?}"
service=pfahler-$part
umask 022

say() { printf '%s\n' "$*"; }

fail() {
    say "install.sh: $*" >&2
    exit 2
}

begin() {
    root=
    if [ $# -eq 2 ] && [ "$1" = --root ] && [ -n "$2" ] && [ -d "$2" ]; then
        root=$(CDPATH='' cd -- "$2" && pwd -P)
        [ "$root" != / ] || fail "--root is for trying the installer out. Name a folder other than /."
    elif [ $# -ne 0 ]; then
        fail "run it as: sudo sh install.sh, or to try it out in a folder that exists: sh install.sh --root DIR"
    elif [ "$(id -u)" -ne 0 ]; then
        fail "this needs root. Run it as: sudo sh $0"
    fi
    venv=$root/opt/pfahler/$part
    settings=$root/etc/pfahler
    (cd "$bundle" && sha256sum --check --quiet SHA256SUMS) >&2 ||
        fail "a file of this bundle is missing or cut short. Copy the whole folder again."
    python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' ||
        fail "Pfahler needs Python 3.11 or later. Write the card again with Raspberry Pi OS Bookworm or newer."
}

# For what changes the running system, and not only its files.
live() {
    if [ -z "$root" ]; then "$@"; else say "Not run, because of --root: $*"; fi
}

# put MODE FILE PLACE: a power cut leaves the old file or the new one.
put() {
    mkdir -p "$(dirname "$3")"
    install -m "$1" "$2" "$3.new"
    sync "$3.new"
    mv -f "$3.new" "$3"
}

# give OWNER PATH...: to that owner (root or the service's user), and to the service's group.
give() {
    ids=$(awk -F: -v user="$service" '$1 == user { print $3 ":" $4 }' "$root/etc/passwd")
    [ "$1" = root ] && ids=0:${ids#*:}
    shift
    # Only a try-out under --root gets here as an ordinary user, who cannot give files away.
    if [ "$(id -u)" -eq 0 ]; then chown -R -h "$ids" "$@"; else live chown -R -h "$ids" "$@"; fi
}

has_package() {
    [ "$(dpkg-query --admindir="$root/var/lib/dpkg" -W -f '${db:Status-Status}' "$1" 2>/dev/null)" = installed ]
}

# Asks the internet only for what is missing, so that a second run works at the venue.
install_packages() {
    for package; do
        shift
        has_package "$package" || set -- "$@" "$package"
    done
    [ $# -gt 0 ] || return 0
    say "Installing system packages: $*"
    export DEBIAN_FRONTEND=noninteractive
    live apt-get -q update || say "The package lists could not be renewed. Trying with the old ones."
    live apt-get -q -y -o DPkg::Lock::Timeout=300 install --no-install-recommends "$@" ||
        fail "apt could not install: $*. The first install needs Raspberry Pi OS, the internet and the right date."
}

pip_install() {
    "$venv/bin/python" -m pip --quiet --disable-pip-version-check --no-cache-dir \
        install --prefer-binary --only-binary pillow --no-warn-conflicts "$@" ||
        fail "pip could not install. The first install needs the internet and the right date. Then run this again."
}

# install_program COMMAND
install_program() {
    say "Installing $1 in $venv"
    # With the system's packages in sight, nothing has to be compiled. An environment with no pip
    # was left by an install that was cut short, or by an older Python.
    "$venv/bin/python" -c 'import pip' 2>/dev/null || python3 -m venv --clear --system-site-packages "$venv"
    pip_install --requirement "$bundle/requirements.txt"
    # By its listed name: a folder that was copied over an older bundle holds two wheels.
    wheel=$(awk '/\.whl$/ { print $2 }' "$bundle/SHA256SUMS")
    pip_install --no-index --no-deps --force-reinstall "$bundle/$wheel"
    mkdir -p "$root/usr/local/bin"
    ln -sfn "../../../opt/pfahler/$part/bin/$1" "$root/usr/local/bin/$1"
}

make_user() {
    put 644 "$bundle/$service.sysusers" "$root/etc/sysusers.d/$service.conf"
    systemd-sysusers ${root:+"--root=$root"} "$service.conf"
}

# keep_setting FILE NAME: in /etc/pfahler, for root and the service alone.
keep_setting() {
    put 640 "$1" "$settings/$2"
    give root "$settings/$2"
}

keep_certificate() {
    [ ! -f "$bundle/ca.pem" ] || put 644 "$bundle/ca.pem" "$settings/ca.pem"
}

keep_the_log() {
    # Its name sorts after that of the system's own setting, so it wins.
    put 644 "$bundle/pfahler-journal.conf" "$root/etc/systemd/journald.conf.d/90-pfahler.conf"
}

set_up_wifi() {
    manager=$root/etc/NetworkManager
    put 644 "$bundle/pfahler-wifi.conf" "$manager/conf.d/pfahler-wifi.conf"
    if [ -f "$bundle/pfahler.nmconnection" ]; then
        put 600 "$bundle/pfahler.nmconnection" "$manager/system-connections/pfahler.nmconnection"
    fi
    put 644 "$bundle/keep-wifi.sh" "$root/opt/pfahler/keep-wifi.sh"
    enable_service pfahler-wifi
}

# enable_service NAME
enable_service() {
    put 644 "$bundle/$1.service" "$root/etc/systemd/system/$1.service"
    systemctl ${root:+"--root=$root"} --quiet enable "$1.service"
    live systemctl daemon-reload
}
