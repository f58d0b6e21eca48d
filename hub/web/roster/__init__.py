"""The form that previews and imports a spreadsheet. It needs no hub, so the editor shows it too."""

from hub.roster import LARGEST_ROSTER, UID_FORMATS
from hub.web.plugins import Plugin, blueprint_for
from props.text import ENCODINGS

blueprint = blueprint_for(__name__)
blueprint.add_app_template_global(
    lambda: {"uid_formats": UID_FORMATS, "encodings": ENCODINGS, "largest": LARGEST_ROSTER}, "import_options"
)

PLUGIN = Plugin(blueprint=blueprint)
