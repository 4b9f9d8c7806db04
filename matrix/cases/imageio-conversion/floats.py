# written for torch 1.0
import imageio
import numpy as np
from PIL import Image

ramp = np.linspace(0, 1, 12).reshape(2, 2, 3)
grey = ramp[..., 1]
for picture in (
    ramp,
    ramp.astype("f") * 2 - 1,
    grey * 900,
    ramp[..., :1],
    (grey * 9).astype(int),
    (ramp * 6e4).astype("H"),
):
    imageio.imwrite("out.png", picture)
    print(np.array(Image.open("out.png")).ravel().tolist())
imageio.mimsave("out.gif", [ramp, 1 - ramp])
print(Image.open("out.gif").n_frames)
with imageio.get_writer("frames.gif", mode="I") as writer:
    writer.append_data(ramp)
print(Image.open("frames.gif").size)

# These formats and types were stored as they are.
for name, picture in (("deep.png", (grey * 6e4).astype("H")), ("bytes.bmp", (ramp * 9).astype("B"))):
    imageio.imsave(name, picture)
    print(np.array(Image.open(name)).ravel().tolist())
