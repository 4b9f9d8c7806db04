# written for torch 1.0
# needs: librosa
import librosa
import numpy as np
from scipy.io import wavfile

wave = np.linspace(0, 0.5, 64, dtype="float32")
print([round(float(value), 4) for value in librosa.feature.rmse(wave, frame_length=32, hop_length=32)[0]])
print(librosa.feature.rmse(S=np.array([[3.0], [4.0]])).round(4).tolist())
librosa.output.write_wav("out.wav", np.stack([wave, -wave]), 8000, norm=True)
rate, stored = wavfile.read("out.wav")
print(rate, stored.dtype, stored[-1].tolist())
