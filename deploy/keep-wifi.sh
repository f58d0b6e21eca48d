#!/bin/sh
# Has NetworkManager try again for as long as the Wi-Fi is down.
#
# It takes one failed handshake, which is common at the edge of the range, for a wrong password. It then
# leaves that network alone until someone appears who could be asked for the right one. So this appears,
# for a moment and with no answer. NetworkManager still chooses the network, and uses the stored password.

while sleep 10; do
    if ! grep -qsx up /sys/class/net/wl*/operstate; then
        timeout 5 nmcli agent secret </dev/null >/dev/null
    fi
done
