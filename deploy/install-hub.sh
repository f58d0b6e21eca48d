#!/bin/sh
# Makes this Raspberry Pi the Pfahler hub: sudo sh install.sh
# It is safe to run again: changes to the game file are applied to the stored game. With --fresh, a new
# round begins from the file instead. With --root DIR it writes under DIR and leaves the running system alone.
set -eu

part=hub
bundle=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
# shellcheck source=deploy/steps.sh
. "$bundle/steps.sh"

starts_own_broker() { ! grep -q '^PFAHLER_BROKER=' "$bundle/hub.env"; }
wants_usual_port() { grep -q -e '--broker-port 1883[ "]' "$bundle/hub.env"; }

mosquitto_service_is_in_use() {
    [ -L "$root/etc/systemd/system/multi-user.target.wants/mosquitto.service" ] &&
        grep -qsE '^(listener|port) ' "$root/etc/mosquitto/mosquitto.conf" "$root"/etc/mosquitto/conf.d/*.conf
}

install_mosquitto() {
    if wants_usual_port && mosquitto_service_is_in_use; then
        fail "this Pi runs a Mosquitto that someone has set up, and the hub's own would need its port, 1883.
Provision again with --broker-port 1884, or with --broker to use that one.
Or switch it off: sudo systemctl disable --now mosquitto"
    fi
    install_packages mosquitto
    if wants_usual_port; then
        say "Switching off Mosquitto's own service: the hub starts one for itself."
        live systemctl --quiet disable mosquitto.service
        live systemctl stop mosquitto.service
    fi
}

carry_over() {
    data=$root/var/lib/$service
    mkdir -p "$data"
    chmod 700 "$data"
    live systemctl stop "$service.service"
    carried=yes
    "$venv/bin/python" -P -m hub.app.provision.carry "$bundle" "$data" "$on_change" || carried=no
    give "$service" "$data"
    if [ "$carried" = no ]; then
        [ ! -f "$settings/game/game.toml" ] || live systemctl start "$service.service"
        fail "the hub keeps the game that it had."
    fi
}

# The game file, and the sounds that lie beside it.
keep_game() {
    (cd "$bundle" && find game -type f) | while IFS= read -r file; do
        keep_setting "$bundle/$file" "$file"
    done
}

start_hub() {
    # People pull the plug as soon as the prompt is back.
    live sync
    if ! live systemctl restart "$service.service"; then
        journalctl --no-pager -o cat -n 20 -u "$service.service" >&2
        fail "the hub did not start. Its last words are above."
    fi
}

on_change=apply
for word; do
    shift
    if [ "$word" = --fresh ]; then on_change=fresh; else set -- "$@" "$word"; fi
done

begin "$@"
if starts_own_broker; then install_mosquitto; fi
# PyPI has no Pillow for a 32-bit Pi. With the system's at hand, pip takes a ReportLab that fits it.
install_packages python3-venv python3-pil
install_program pfahler
make_user
enable_service "$service"
carry_over
keep_certificate
keep_game
keep_setting "$bundle/hub.env" hub.env
keep_the_log
set_up_wifi
start_hub

say "
This Pi is now the hub, and starts it whenever it is switched on.
For the sign-in link, read its log:  journalctl -u $service -b
After the first install, or with a new Wi-Fi network, restart it:  sudo reboot"
