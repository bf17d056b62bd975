"""What a print shop asks for: its own paper, RGB pictures at a resolution, and page boxes."""

import io
from random import Random

import pypdfium2
import pytest
from PIL import Image, ImageCms

from rulewright.compiler.building import print_output
from rulewright.compiler.print.cards.png_writer import png
from rulewright.compiler.print.cards.print_options import Press
from rulewright.compiler.print.cards.printing import Deck
from rulewright.compiler.print.sheets.printing import Sheets
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.driver import WrongCall
from support.decks import POINTS, coloured, game, pages_of, printed
from support.messages import refused_with


@pytest.mark.parametrize(
    ("paper", "sides", "count"),
    [("A3", [297, 420], 18), ("tabloid", [279.4, 431.8], 18), ("13x19in", [330.2, 482.6], 25)],
)
def test_any_paper_holds_as_many_cards_as_fit_inside_its_margins(paper, sides, count):
    cards = game('note a "Owl": copies 40\n')
    page = printed(cards, paper=paper)[0]
    assert sorted(page.size) == pytest.approx(sides, abs=0.01)
    assert page.text().count("Owl") == count
    rules = pages_of(Sheets(cards, None, paper).rules("pdf"))[0]
    assert list(rules.size) == pytest.approx(sides, abs=0.01)


@pytest.mark.parametrize(
    ("options", "key"),
    [
        ({"paper": "foolscap"}, "printing.bad-paper"),
        ({"paper": "20x20"}, "printing.paper-out-of-range"),
        ({"dpi": 5}, "printing.bad-dpi"),
        ({"one_per_page": True, "fold": True}, "commands.idle-flag"),
    ],
)
def test_an_option_that_cannot_be_followed_is_refused(tmp_path, options, key):
    with refused_with(WrongCall, Message(key)):
        print_output(game(coloured(1)), "cards", tmp_path / "a.pdf", press=Press(**options))


def test_one_face_a_page_has_its_boxes_and_every_copy():
    cards = game(coloured(2) + "    copies 2\n")
    pdf = Deck(cards, press=Press(one_per_page=True, bleed=3)).pdf()
    pages = pages_of(pdf)
    wanted = ["Front 1", "Back 1", "Front 2", "Back 2", "Front 2", "Back 2"]
    assert all(words in page.text() for words, page in zip(wanted, pages, strict=True))
    for page in pages:
        boxes = (page.page.get_trimbox(False), page.page.get_bleedbox(False))
        trim, bleed = ([edge / POINTS for edge in box] for box in boxes)
        assert trim == pytest.approx([3, 3, 66.5, 91.9], abs=0.01)
        assert bleed == pytest.approx([0, 0, 69.5, 94.9], abs=0.01)
    assert pdf == Deck(cards, press=Press(one_per_page=True, bleed=3)).pdf()


def pictured(folder, name):
    hints = "    print card place picture from 0, 0 to 100, 100\n"
    return game(f'note a "View":\n    picture "{name}"\n{hints}', folder)


def embedded(pdf):
    page = pypdfium2.PdfDocument(pdf)[0]
    (image,) = page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
    return image.get_metadata()


@pytest.mark.parametrize("dpi", [100, 300])
def test_a_large_picture_is_brought_down_to_the_stated_resolution(tmp_path, dpi):
    Image.new("RGB", (2000, 3000), "#336699").save(tmp_path / "view.jpg")
    deck = Deck(pictured(tmp_path, "view.jpg"), press=Press(dpi=dpi, bleed=3.175))
    assert embedded(deck.pdf()).horizontal_dpi == pytest.approx(dpi, rel=0.05)
    print_output(deck.game, "cards", tmp_path / "out/d.png", press=deck.press)
    assert Image.open(tmp_path / "out/d-001-front-view.png").width == 2.75 * dpi


@pytest.mark.parametrize(
    ("name", "mode", "stored", "seen"),
    [
        ("cyan.jpg", "CMYK", (255, 0, 0, 0), (0, 255, 255)),
        ("grey.png", "I;16", 128 * 257, (128, 128, 128)),
        ("web.webp", "RGB", (0, 0, 255), (0, 0, 255)),
    ],
)
def test_a_picture_has_the_same_rgb_colour_in_the_pdf_and_the_png(
    tmp_path, name, mode, stored, seen
):
    Image.new(mode, (1000, 1400), stored).save(tmp_path / name)
    deck = Deck(pictured(tmp_path, name), press=Press(one_per_page=True))
    pdf = deck.pdf()
    assert embedded(pdf).bits_per_pixel == 24
    (raster,) = deck.rasters([deck.cards[0].front], 0, 72)
    in_pdf = int(pages_of(pdf)[0].pixels[500, 300]).to_bytes(3)
    assert tuple(in_pdf) == pytest.approx(seen, abs=3) == raster.getpixel((90, 140))


def test_a_photograph_from_a_camera_held_upright_is_upright(tmp_path):
    stored, exif = Image.new("RGB", (2800, 2000), "#0000ff"), Image.Exif()
    stored.paste("#ff0000", (0, 0, 1400, 2000))
    exif[0x0112] = 6  # Its left side is the top.
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    stored.save(tmp_path / "view.jpg", exif=exif, icc_profile=profile)
    deck = Deck(pictured(tmp_path, "view.jpg"))
    (raster,) = deck.rasters([deck.cards[0].front], 0, 72)
    assert raster.getpixel((160, 90)) == pytest.approx((255, 0, 0), abs=4)
    assert raster.getpixel((20, 180)) == pytest.approx((0, 0, 255), abs=4)


def test_our_png_reads_back_pixel_for_pixel():
    picture = Image.frombytes("RGB", (31, 17), Random(1).randbytes(31 * 17 * 3))
    read = Image.open(io.BytesIO(png(picture, 150)))
    assert (read.mode, read.size, read.tobytes()) == ("RGB", (31, 17), picture.tobytes())
    assert read.info["dpi"] == pytest.approx((150, 150), abs=0.02)
