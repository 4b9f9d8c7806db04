"""What `verify` adds to each traced process. Like the rest of a run, it needs nothing but the standard library."""

from torchcompat._typing import WhenImported
from torchcompat.trace import probe as probes
from torchcompat.trace.probing import clocks, files, newer_files, output, stack


def install(probe: probes.Probe, when_imported: WhenImported) -> None:
    probes.end_if_stopped(probe)
    files.watch(probe, when_imported)
    output.watch(probe, when_imported)
    when_imported("torch", probes.hide_gpus)
    stack.describe(probe, when_imported)
    if probe.reads_newer_files:
        newer_files.install(probe, when_imported)
    if probe.varies:
        clocks.skew(when_imported)
