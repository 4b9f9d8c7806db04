# written for torch 1.0
# needs: skimage
from skimage.transform import AffineTransform

print(AffineTransform(shear=0.5).params[:2, 1].round(4).tolist())
