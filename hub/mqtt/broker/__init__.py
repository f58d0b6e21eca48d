"""The broker that the hub starts for itself: Mosquitto, or amqtt on loopback where that is missing."""

from hub.mqtt.broker.own import OwnBroker, own_broker, running_broker
from hub.mqtt.broker.rights import GUEST_USER, guest_password

__all__ = ["GUEST_USER", "OwnBroker", "guest_password", "own_broker", "running_broker"]
