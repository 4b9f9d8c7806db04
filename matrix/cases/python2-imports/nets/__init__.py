import layers
import parts.head
import code
from layers import *
