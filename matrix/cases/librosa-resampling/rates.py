# written for torch 1.0
# needs: librosa
import librosa
import numpy as np
from scipy.io import wavfile

noise = np.random.RandomState(0).randint(-20000, 20000, (400, 2)).astype(np.int16)
wavfile.write("noise.wav", 8000, noise)
wave, rate = librosa.load("noise.wav", sr=None)
for other in (
    librosa.load("noise.wav")[0],
    librosa.load("noise.wav", sr=3000, mono=False, res_type="kaiser_fast")[0],
    librosa.resample(wave, orig_sr=rate, target_sr=5500, scale=True),
    librosa.load("noise.wav", sr=8000)[0],
):
    print(other.shape, other.dtype, [round(float(value), 4) for value in other.ravel()[[0, 7, 100, -2]]])
