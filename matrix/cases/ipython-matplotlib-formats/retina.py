# written for torch 1.0
# needs: IPython
from IPython.core.interactiveshell import InteractiveShell
from IPython.display import set_matplotlib_formats
from matplotlib.figure import Figure

formatters = InteractiveShell.instance().display_formatter.formatters
set_matplotlib_formats("svg")
print([name for name in sorted(formatters) if Figure in formatters[name].type_printers])
