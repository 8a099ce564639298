"""Draws the test pictures: four flat quadrants, saved in the forms that people have.

It needs Pillow and ImageMagick. Upright, every picture is red, green above blue, white.
"""

import subprocess
from pathlib import Path

from PIL import Image

HERE = Path(__file__).parent
picture = Image.new("RGB", (33, 19), (255, 255, 255))
picture.paste((255, 0, 0), (0, 0, 16, 9))
picture.paste((0, 255, 0), (16, 0, 33, 9))
picture.paste((0, 0, 255), (0, 9, 16, 19))

picture.save(HERE / "plain.png")
picture.save(HERE / "plain.bmp")
picture.quantize(4).save(HERE / "palette.png")
picture.quantize(4).save(HERE / "palette.bmp")
picture.convert("L").save(HERE / "gray.png")
picture.save(HERE / "progressive.jpg", progressive=True, quality=95)
picture.convert("CMYK").save(HERE / "cmyk.jpg", quality=95)
picture.save(HERE / "picture.webp")
translucent = picture.copy()
translucent.putalpha(128)
translucent.save(HERE / "alpha.png")
subprocess.run(["convert", "plain.png", "-strip", "-interlace", "PNG", "interlaced.png"], cwd=HERE)
subprocess.run(["convert", "plain.png", "-strip", "PNG48:deep.png"], cwd=HERE)

Turn = Image.Transpose
STORED_AS = {
    2: Turn.FLIP_LEFT_RIGHT,
    3: Turn.ROTATE_180,
    4: Turn.FLIP_TOP_BOTTOM,
    5: Turn.TRANSPOSE,
    6: Turn.ROTATE_90,
    7: Turn.TRANSVERSE,
    8: Turn.ROTATE_270,
}
for orientation, turn in STORED_AS.items():
    exif = Image.Exif()
    exif.endian = "<" if orientation % 2 else ">"
    exif[0x0112] = orientation
    picture.transpose(turn).save(HERE / f"turned_{orientation}.jpg", exif=exif, quality=95)
