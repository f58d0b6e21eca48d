#!/bin/sh
# Runs once, from a card's boot partition, where `pfahler flash --card` has put it: installs the bundle that
# lies beside it, with no internet. The Pi then restarts. What happened is in pfahler-first-boot.txt.
# With --root DIR it installs under DIR, as install.sh does.
set -u

bundle=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
boot=$(dirname -- "$bundle")
country=$(sed -n 's/.*cfg80211\.ieee80211_regdom=\([A-Z][A-Z]\).*/\1/p' "$boot/cmdline.txt")

install_node() {
    sh "$bundle/install.sh" "$@" || return
    # The system comes with its radio off, and raspi-config gives up if the radio's driver has not loaded yet.
    radio=${2:-}/var/lib/NetworkManager/NetworkManager.state
    [ ! -f "$radio" ] || sed -i 's/^WirelessEnabled=false/WirelessEnabled=true/' "$radio"
    if [ $# -eq 0 ] && [ -n "$country" ]; then
        raspi-config nonint do_wifi_country "$country" || echo "The Wi-Fi's country could not be set."
    fi
}

install_node "$@" >"$boot/pfahler-first-boot.txt" 2>&1
status=$?

# Only now, so that a power cut during the install leads to another try.
sed -i -e 's/ systemd\.run[^ ]*//g' -e 's/ systemd\.unit=kernel-command-line\.target//g' "$boot/cmdline.txt"
sync
# Any computer can read this partition, and the bundle holds passwords.
[ "$status" -ne 0 ] || rm -rf "$bundle"
sync
exit "$status"
