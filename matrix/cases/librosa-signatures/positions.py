# written for torch 1.0
# needs: librosa
import librosa
import numpy as np

wave = np.sin(np.arange(2000) * 0.3).astype("float32")
mel = librosa.feature.melspectrogram(wave, 8000, n_fft=256, hop_length=128, n_mels=8)
print(
    mel.shape, [round(float(value), 2) for value in mel[1, 3:5]], round(float(librosa.power_to_db(mel, 2.0).max()), 2)
)
print(round(float(librosa.filters.mel(8000, 256, 8, 20, 3000).sum()), 4), librosa.core.stft(wave, 64, 32).shape)
print(librosa.util.pad_center(np.ones(2), 4).tolist(), librosa.get_duration(wave, 8000), librosa.stft(wave).shape)
