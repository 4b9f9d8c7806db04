# written for torch 1.0
from PIL import Image, ImageDraw, ImageFont

# Pillow's default font has changed; this is the old one, which 10.1 to 10.3 give only without FreeType.
ImageFont.core = None
font = getattr(ImageFont, "load_default_imagefont", ImageFont.load_default)()
draw = ImageDraw.Draw(Image.new("RGB", (9, 9)))
print(font.getsize("dog 0.9"), draw.textsize("dog", font), draw.textsize("a\nlonger", font=font, spacing=2))
print(draw.multiline_textsize("a\nb", font))
