# written for torch 1.0
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

canvas = FigureCanvasAgg(Figure(figsize=(1, 0.5), dpi=40, facecolor="#ff8000"))
canvas.draw()
width, height = canvas.get_width_height()
pixels = np.fromstring(canvas.tostring_rgb(), "uint8").reshape(height, width, 3)
print(pixels.shape, pixels[5, 5].tolist(), len(canvas.renderer.tostring_rgb()), len(canvas.tostring_argb()))
