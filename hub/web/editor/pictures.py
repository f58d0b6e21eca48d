"""Pictures that are uploaded into a game's folder."""

import hashlib
from io import BytesIO
from pathlib import Path

from PIL import Image, ImageOps
from werkzeug.datastructures import FileStorage

from hub.storage.atomic_files import write_whole
from hub.web.editor.draft import Draft
from hub.web.editor.editing import keys_in, set_value
from hub.web.editor.parts import Change, Given
from props.errors import InvalidInputError
from props.text import refuse_over

LARGEST_PICTURE = 20_000_000
MOST_PIXELS = 64_000_000
LONGEST_SIDE = 1920
FORMATS = ("JPEG", "PNG", "WEBP")


def set_picture(draft: Draft, given: Given) -> Change:
    """Keep an uploaded picture, and put its path at `keys`."""
    if draft.key_name(keys_in(given)) not in draft.editor.pictures:
        raise InvalidInputError("That is no place for a picture.")
    return set_value(draft, {**given, "value": keep(uploaded(given.get("value")), draft.folder)})


def uploaded(upload: object) -> Image.Image:
    """Decode an uploaded picture. Raises InvalidInputError as `decoded` does, or if there is none."""
    if not isinstance(upload, FileStorage):
        raise InvalidInputError("Choose a picture.")
    return decoded(upload.read(LARGEST_PICTURE + 1), upload.filename or "The picture")


def decoded(content: bytes, name: str) -> Image.Image:
    """Return the picture, upright, on white, and no larger than a screen needs.

    Raises InvalidInputError if it is none, or has too many bytes or pixels. Both are checked before decoding.
    """
    refuse_over(LARGEST_PICTURE, len(content), name)
    too_many = f"{name}: it has over {MOST_PIXELS // 10**6} megapixels. Save a smaller copy."
    try:
        with Image.open(BytesIO(content), formats=FORMATS) as opened:
            if opened.width * opened.height > MOST_PIXELS:
                raise InvalidInputError(too_many)
            # Pillow shrinks a picture with a palette by dropping pixels, and thin lines with them.
            smooth = opened.convert("RGBA") if opened.mode == "P" else opened
            smooth = smooth.convert("L") if smooth.mode in ("1", "I;16") else smooth
            smooth.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
            upright = ImageOps.exif_transpose(smooth).convert("RGBA")
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise InvalidInputError(too_many) from None
    except (OSError, ValueError, SyntaxError):
        raise InvalidInputError(
            f"{name}: this is no JPEG, PNG or WebP picture that can be read. "
            "Of a PDF or an iPhone’s HEIC, take a screenshot and use that."
        ) from None
    return Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright).convert("RGB")


def keep(picture: Image.Image, folder: Path) -> str:
    """Save a picture with no metadata, and return its path. It never replaces another file."""
    saved = BytesIO()
    picture.save(saved, "JPEG", quality=82)
    path = f"photos/{hashlib.sha256(saved.getvalue()).hexdigest()[:12]}.jpg"
    (folder / "photos").mkdir(exist_ok=True)
    write_whole(folder / path, saved.getvalue(), 0o644)
    return path
