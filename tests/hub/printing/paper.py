"""A PDF as a reader and a phone's camera see it."""

import pypdfium2
import zxingcpp


def texts(pdf):
    """The words on each page."""
    return [" ".join(page.get_textpage().get_text_range().split()) for page in pypdfium2.PdfDocument(pdf)]


def scans(pdf):
    """The links in each page's QR codes, read from a rendering in grey at 180 dots an inch."""
    pictures = (page.render(scale=2.5, grayscale=True).to_pil() for page in pypdfium2.PdfDocument(pdf))
    found = (zxingcpp.read_barcodes(picture, formats=zxingcpp.BarcodeFormat.QRCode) for picture in pictures)
    return [[code.text for code in codes] for codes in found]
