# written for torch 1.0
# needs: librosa
import librosa
import numpy as np

wave = np.cos(np.arange(600) * 0.3).astype("float32")
options = {"n_fft": 128, "hop_length": 64}
for frames in (
    abs(librosa.stft(wave, **options)),
    librosa.feature.melspectrogram(y=wave, sr=8000, n_mels=6, **options),
    librosa.feature.mfcc(y=wave, sr=8000, n_mels=6, **options),
    librosa.feature.rms(y=wave),
    abs(librosa.stft(wave, pad_mode="constant", **options)),
):
    print(round(float(frames[:2, 0].sum()), 3))
