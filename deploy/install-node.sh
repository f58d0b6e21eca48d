#!/bin/sh
# Makes this Raspberry Pi a Pfahler node: sudo sh install.sh
# It is safe to run again. With --root DIR it writes under DIR and leaves the running system alone.
set -eu

part=node
bundle=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
# shellcheck source=deploy/steps.sh
. "$bundle/steps.sh"

find_boot_settings() {
    for boot_settings in "$root/boot/firmware/config.txt" "$root/boot/config.txt"; do
        [ ! -f "$boot_settings" ] || return 0
    done
    fail "there is no $root/boot/firmware/config.txt, so this is not Raspberry Pi OS. Run this on the node's Pi."
}

spi_is_on() {
    # The last word counts, and a line under [pi4] or the like holds only for that model.
    awk '
        { sub(/[ \t\r]+$/, "") }
        /^\[/ { for_some = ($0 != "[all]") }
        /^dtparam=(.*,)?spi=off(,|$)/ { on = 0 }
        /^dtparam=(.*,)?spi=on(,|$)/ && !for_some { on = 1 }
        END { exit !on }
    ' "$boot_settings"
}

switch_spi_on() {
    spi_is_on && return
    say "Switching SPI on in $boot_settings"
    printf '\n# For the tag reader of the Pfahler node.\n[all]\ndtparam=spi=on\n' >>"$boot_settings"
}

# For a bundle that brings its libraries along, and so needs neither pip nor the internet.
unpack_program() {
    for package in python3-gpiozero python3-lgpio python3-spidev; do
        has_package "$package" ||
            fail "this system lacks $package. Write the card again with Raspberry Pi OS Lite, Bookworm or newer."
    done
    say "Installing pfahler-node in $venv"
    python3 -m venv --clear --without-pip --system-site-packages "$venv"
    modules=$("$venv/bin/python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
    for archive in libraries.zip "$(awk '/\.whl$/ { print $2 }' "$bundle/SHA256SUMS")"; do
        python3 -m zipfile -e "$bundle/$archive" "$modules"
    done
    # The service may not write there, and a Pi Zero takes long to compile at each start.
    (cd "$modules" && python3 -m compileall -q click firmware ifaddr nodes paho props zeroconf)
    printf '#!/bin/sh\nexec "%s" -P -m nodes "$@"\n' "$venv/bin/python" >"$venv/bin/pfahler-node"
    chmod 755 "$venv/bin/pfahler-node"
    mkdir -p "$root/usr/local/bin"
    ln -sfn ../../../opt/pfahler/node/bin/pfahler-node "$root/usr/local/bin/pfahler-node"
}

login_in() { sed '/^[[:space:]]*\[/,$d' "$1"; }
wiring_in() { sed -n '/^[[:space:]]*\[/,$p' "$1"; }

# The id and login always come from the bundle. The wiring, which is every table of the file, is often
# put right on the Pi with the LED in hand, so that stays until the bundle's own wiring changes.
write_settings() {
    new=$bundle/node.toml kept=$settings/node.toml last=$settings/.wiring-from-bundle
    draft=$(mktemp)
    trap 'rm -f "$draft"' EXIT
    wiring=$new
    if [ -f "$kept" ] && wiring_in "$new" | cmp -s - "$last"; then wiring=$kept; fi
    { login_in "$new" && wiring_in "$wiring"; } >"$draft"
    if ! problem=$("$venv/bin/python" -P -c "$check_settings" "$draft" 2>&1); then
        fail "node.toml cannot be used. Mend $wiring, and run this again.
$(say "$problem" | sed "s|$draft|node.toml|")"
    fi
    keep_setting "$draft" node.toml
    wiring_in "$new" >"$last"
}

check_settings='
import pathlib, sys, nodes.config, props.errors
try:
    nodes.config.load(pathlib.Path(sys.argv[1]))
except props.errors.PfahlerError as error:
    sys.exit(str(error))
'

begin "$@"
find_boot_settings
if [ -f "$bundle/libraries.zip" ]; then
    unpack_program
else
    install_packages python3-venv python3-gpiozero python3-lgpio python3-spidev
    install_program pfahler-node
    # It asks for RPi.GPIO, which the node does without, and which fails on a Pi 5.
    pip_install --no-deps --requirement "$bundle/reader.txt"
fi
# A version that came from the hub would win over the one that has just been installed.
rm -rf "$root/var/lib/$service"/*/programs
make_user
keep_certificate
write_settings
switch_spi_on
keep_the_log
set_up_wifi
enable_service "$service"
# People pull the plug as soon as the prompt is back.
live sync
live systemctl --no-block restart "$service.service"

say "
This Pi is now the node $(sed -n 's/^id *= *//p' "$settings/node.toml").
After the first install, or with a new Wi-Fi network, restart it:  sudo reboot
To check the wiring:  sudo systemctl stop $service; sudo pfahler-node doctor; sudo systemctl start $service
To read its log:      journalctl -u $service"
