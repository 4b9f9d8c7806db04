"""librosa's parameters, defaults and names."""

from typing import TYPE_CHECKING

from torchcompat.catalog import _conditions
from torchcompat.catalog._shorthand import named, naming
from torchcompat.catalog._signatures import old_default, old_signatures, signature_errors
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Missing, MissingModule, Wrapped

if TYPE_CHECKING:
    from torchcompat.source.site import Site

# Where releases put later parameters in different orders, a row stops before those.
_SIGNATURES = {
    "librosa:load": "path * sr mono offset duration dtype res_type",
    "librosa:resample": "y * orig_sr target_sr res_type fix scale",
    "librosa:get_duration": "* y sr S n_fft hop_length center filename=path",
    "librosa:stft": "y * n_fft hop_length win_length window center dtype pad_mode",
    "librosa:istft": "stft_matrix * hop_length win_length window center dtype length",
    "librosa:griffinlim": "S * n_iter hop_length win_length window center dtype length pad_mode",
    "librosa:cqt": "y * sr hop_length fmin n_bins bins_per_octave tuning",
    "librosa:magphase": "D * power",
    "librosa:amplitude_to_db power_to_db": "S * ref amin top_db",
    "librosa:db_to_amplitude db_to_power": "S_db * ref",
    "librosa:frames_to_time time_to_frames": "frames * sr hop_length n_fft",
    "librosa:frames_to_samples samples_to_frames": "frames * hop_length n_fft",
    "librosa:samples_to_time time_to_samples": "samples * sr",
    "librosa:hz_to_mel mel_to_hz": "frequencies * htk",
    "librosa:fft_frequencies": "* sr n_fft",
    "librosa:mel_frequencies": "n_mels * fmin fmax htk",
    "librosa:piptrack": "* y sr S n_fft hop_length fmin fmax threshold",
    "librosa:yin pyin": "y * fmin fmax sr frame_length",
    "librosa.feature:melspectrogram spectral_bandwidth spectral_centroid spectral_contrast spectral_rolloff": (
        "* y sr S n_fft hop_length"
    ),
    "librosa.feature:mfcc": "* y sr S n_mfcc dct_type norm",
    "librosa.feature:chroma_stft": "* y sr S norm n_fft hop_length",
    "librosa.feature:chroma_cens chroma_cqt tonnetz tempogram": "* y sr",
    "librosa.feature:rms": "* y S frame_length hop_length center pad_mode",
    "librosa.feature:spectral_flatness": "* y S n_fft hop_length",
    "librosa.feature:zero_crossing_rate": "y * frame_length hop_length center",
    "librosa.feature:delta": "data * width order axis",
    "librosa.feature.inverse:mel_to_audio": "M * sr n_fft hop_length win_length",
    "librosa.feature.inverse:mel_to_stft": "M * sr n_fft power",
    "librosa.filters:mel": "* sr n_fft n_mels fmin fmax htk norm dtype",
    "librosa.filters:window_sumsquare": "* window n_frames hop_length win_length n_fft dtype norm",
    "librosa.effects:trim split": "y * top_db ref frame_length hop_length",
    "librosa.effects:pitch_shift": "y * sr n_steps bins_per_octave",
    "librosa.effects:time_stretch": "y * rate",
    "librosa.effects:preemphasis": "y * coef zi",
    "librosa.onset:onset_strength onset_detect": "* y sr",
    "librosa.beat:beat_track": "* y sr onset_envelope hop_length",
    "librosa.util:pad_center fix_length": "data * size axis",
    "librosa.util:normalize": "S * norm axis threshold fill",
    "librosa.util:frame": "x * frame_length hop_length axis",
    "librosa.util:find_files": "directory * ext recurse",
}
_PADDED = {
    "librosa:stft": 7,
    "librosa:griffinlim": 8,
    "librosa:cqt piptrack yin pyin": None,
    "librosa.feature:rms": 5,
    "librosa.feature:melspectrogram chroma_stft spectral_bandwidth spectral_centroid spectral_contrast": None,
    "librosa.feature:spectral_flatness spectral_rolloff": None,
    "librosa.feature.inverse:mel_to_audio": None,
}


def resamples(site: "Site") -> bool:
    return site.call is not None and (site.spelling == "resample" or site.constant("sr", 1) is not None)


RECORDS = (
    Break(
        id="librosa-signatures",
        kind=Kind.LOUD,
        since="0.10",
        summary="librosa's parameters need their keywords",
        explanation="Most functions now take only their first argument by position, and those of `librosa.feature` "
        "none.",
        before="basis = librosa.filters.mel(rate, n_fft, n_mels)",
        after="basis = librosa.filters.mel(sr=rate, n_fft=n_fft, n_mels=n_mels)",
        rules=old_signatures("librosa-signatures", _SIGNATURES),
        errors=signature_errors(_SIGNATURES),
        signs=("librosa",),
        depth=10,
    ),
    Break(
        id="librosa-padding",
        kind=Kind.SILENT,
        since="0.9",
        summary="`stft` and the features built on it pad with zeros, and used to reflect",
        explanation="The first and last frames of every spectrogram differ.",
        before="spectrum = librosa.stft(wave)",
        after='spectrum = librosa.stft(wave, pad_mode="reflect")',
        rules=(
            *(
                rule
                for targets, position in _PADDED.items()
                for rule in old_default("librosa-padding", targets, "pad_mode", position, "reflect")
            ),
            Wrapped("librosa.feature.mfcc", ":mfcc", when=lambda site: site.lacks("pad_mode") and site.lacks("S", 2)),
        ),
    ),
    Break(
        id="librosa-resampling",
        kind=Kind.SILENT,
        since="0.10",
        summary="`load` and `resample` use another filter",
        explanation='The default was resampy\'s "kaiser_best", and is "soxr_hq". librosa no longer installs resampy, '
        "whose filters have changed as well. `load` resamples to 22,050 Hz unless it is told another rate or None.",
        before="wave, rate = librosa.load(path, sr=16000)",
        after='wave, rate = librosa.load(path, sr=16000, res_type="kaiser_best")  # needs resampy, and is close',
        rules=(
            Wrapped("librosa.load", ":load", when=resamples),
            Wrapped("librosa.resample", ":resample", when=resamples),
        ),
        errors=(r"No module named 'resampy'",),
    ),
    Break(
        id="librosa-mel-norm",
        kind=Kind.SILENT,
        since="0.8",
        summary="`filters.mel(norm=1)` makes each filter sum to 1",
        explanation='`norm=1` meant what "slaney" does: to divide each filter by its width in hertz.',
        before="basis = librosa.filters.mel(sr=rate, n_fft=n_fft, norm=1)",
        after='basis = librosa.filters.mel(sr=rate, n_fft=n_fft, norm="slaney")',
        rules=(Wrapped("librosa.filters.mel", ":mel", when=lambda site: site.constant("norm", 6) == 1),),
    ),
    Break(
        id="librosa-names",
        kind=Kind.LOUD,
        since="0.7",
        until="0.10",
        summary="`librosa.output.write_wav`, `feature.rmse` and `display.waveplot` are gone",
        explanation="`rmse` is `rms`, and `waveplot` is `waveshow`. `write_wav` stored floats as they were, where "
        "`soundfile.write` rounds them to 16 bits unless it is told otherwise.",
        before="librosa.output.write_wav(path, wave, rate)",
        after="scipy.io.wavfile.write(path, rate, wave)",
        rules=(
            MissingModule("librosa.output", when=_conditions.only_in_a_run),
            Missing("librosa.output.write_wav", ":write_wav"),
            Missing("librosa.feature.rmse", ":rmse"),
            Missing("librosa.display.waveplot", ":waveplot"),
        ),
        errors=(r"librosa[\w.]*'? (has no )?attribute '?(output|rmse|waveplot)", r"No module named 'librosa\.output'"),
    ),
    named(
        "librosa-inner-resampling",
        "0.9",
        "`pitch_shift` and `cqt` give other values",
        "higher = librosa.effects.pitch_shift(wave, sr=rate, n_steps=2)",
        *map(naming, ("librosa.effects.pitch_shift", "librosa.cqt")),
    ),
)
