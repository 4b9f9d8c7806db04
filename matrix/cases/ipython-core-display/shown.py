# written for torch 1.0
# needs: IPython
from IPython.core.display import HTML, clear_output, display

display(HTML("<b>loss</b>").data)
print(callable(clear_output))
