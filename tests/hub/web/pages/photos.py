"""Pictures of the cards in the hub's own PDF, as a phone's camera might take them."""

from io import BytesIO

import pypdfium2
import zxingcpp
from PIL import Image, ImageEnhance, ImageFilter

from tests.hubs import Api

DPI = 200


def card(hub, thing):
    """A thing's QR code on its card, such as that of `props/key-gold`, with the print around it."""
    with Api(hub.url).open(f"/props.pdf?only={thing.partition('/')[2]}") as response:
        pdf = pypdfium2.PdfDocument(response.read())
    wanted = f"/c/{hub.secret_store.secret('codes', thing)}"
    for page in pdf:
        sheet = page.render(scale=DPI / 72).to_pil().convert("RGB")
        for found in zxingcpp.read_barcodes(sheet):
            if found.text.endswith(wanted):
                start, end = found.position.top_left, found.position.bottom_right
                x, y, reach = (start.x + end.x) // 2, (start.y + end.y) // 2, abs(end.x - start.x)
                box = (max(0, x - reach), max(0, y - reach), x + reach, y + reach)
                return sheet.crop(box)
    raise AssertionError(f"the PDF has no code for {thing}")


def photo(picture, share=0.6, turn=12, blur=1.5, light=0.5, size=(1500, 2000)):
    """A file to choose: the picture askew on a table, dim and soft, taking up `share` of the width."""
    side = int(size[0] * share)
    lying = picture.resize((side, side * picture.height // picture.width)).convert("RGBA")
    lying = lying.rotate(turn, Image.Resampling.BILINEAR, expand=True)
    table = Image.new("RGB", size, "#5b4636")
    table.paste(lying, ((size[0] - lying.width) // 2, (size[1] - lying.height) // 2), lying)
    ImageEnhance.Brightness(table.filter(ImageFilter.BoxBlur(blur))).enhance(light).save(
        file := BytesIO(), "JPEG", quality=70
    )
    return {"name": "photo.jpg", "mimeType": "image/jpeg", "buffer": file.getvalue()}
