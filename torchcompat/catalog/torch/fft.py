"""Fourier transforms from before complex tensors: a last dimension of two holds the real and the imaginary part."""

from torchcompat.catalog import _conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import RewrittenMethod, Wrapped
from torchcompat.catalog.torch._shorthand import changed, gone

RECORDS = (
    Break(
        id="fft-functions",
        kind=Kind.LOUD,
        since="1.8",
        summary="`rfft`, `irfft` and `ifft` are gone, and `torch.fft` is a module",
        explanation=(
            "They held complex numbers as a last dimension of two, and took the number of dimensions to transform. "
            "The functions of the same names in `torch.fft` use complex tensors, and their second argument is a "
            "length. Without `signal_sizes`, `irfft` gave an odd length where its successor gives an even one."
        ),
        before="spectrum = torch.rfft(image, 2, onesided=False)",
        after="spectrum = torch.view_as_real(torch.fft.fftn(image, dim=(-2, -1)))",
        rules=(
            *gone("rfft irfft ifft"),
            Wrapped("torch.fft", ":fft_instead", when=_conditions.is_called),
            RewrittenMethod("torch.Tensor.fft", ":fft_instead", when=_conditions.on_a_tensor),
        ),
        errors=(
            r"('torch'|'Tensor' object) has no attribute 'i?r?fft'",
            r"cannot import name 'i?r?fft' from 'torch'",
            r"(?s)\bfft\(.*'module' object is not callable",
            r"'module' object is not callable\. Did you mean: 'torch\.fft",
        ),
    ),
    Break(
        id="stft-pairs",
        kind=Kind.LOUD,
        since="2.0",
        summary="`stft` needs `return_complex`, and `istft` a complex tensor",
        explanation="Both held a spectrogram as real numbers, with a last dimension for the real and imaginary parts.",
        before="spectrogram = torch.stft(wave, 512)",
        after="spectrogram = torch.view_as_real(torch.stft(wave, 512, return_complex=True))",
        rules=(
            *changed("stft", ":stft", _conditions.lacking("return_complex", 9)),
            *changed("istft", ":istft", _conditions.only_in_a_run),
        ),
        errors=(r"stft requires the return_complex parameter", r"istft requires a complex-valued input"),
    ),
)
