"""The pages on which the game master sets nodes up, updates them, and uses a keyboard-style reader."""

from hub.app.provision.pages import keyboard, setting_up
from hub.app.provision.pages.blueprint import blueprint
from hub.web.plugins import Plugin

__all__ = ["PLUGIN", "keyboard", "setting_up"]

PLUGIN = Plugin(blueprint=blueprint)
