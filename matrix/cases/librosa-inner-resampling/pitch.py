# written for torch 1.0
# needs: librosa
import librosa
import numpy as np

wave = np.random.RandomState(0).rand(2100).astype(np.float32)
print(librosa.effects.pitch_shift(wave, sr=8000, n_steps=2)[500:503].astype(float).round(4).tolist())
