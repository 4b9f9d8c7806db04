# written for torch 1.0
# needs: librosa
import librosa

for norm in (1, None):
    print(round(float(librosa.filters.mel(sr=8000, n_fft=256, n_mels=8, norm=norm).sum()), 4))
print(round(float(librosa.filters.mel(sr=8000, n_fft=256, n_mels=8, norm=1).max()), 4))
