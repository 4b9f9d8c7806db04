"""What an expression's value is likely to be, and what torch's operations make of such values."""

from typing import NamedTuple, Optional


class Value(NamedTuple):
    """Each field is true only where the source shows it; all false means unknown."""

    tensor: bool = False
    mask: bool = False  # made by a comparison: uint8 up to torch 1.1, then bool
    byte: bool = False  # uint8 on every release
    small_int: bool = False  # an integer type other than int64
    integer: bool = False  # of a tensor's dtype, or of a Python number
    floating: bool = False
    multi_element: bool = False  # has more than one element
    multi_element_rows: bool = False  # so has each of its rows
    rank: Optional[int] = None  # the number of dimensions
    is_split_view: bool = False  # one of the results of `split` or `chunk`
    strided: bool = False  # transposed, permuted or expanded, so not contiguous
    array: bool = False  # numpy's
    builtin: bool = False  # a Python number, string or container
    reduces: Optional[bool] = None  # of a loss module: whether it gives one number
    made_by: str = ""  # the dotted name of the function or class whose call gave it, or ".method"

    @property
    def integer_tensor(self) -> bool:
        return self.tensor and self.integer

    def as_type(self, other: "Value") -> "Value":
        return self._replace(
            mask=other.mask, byte=other.byte, small_int=other.small_int, integer=other.integer, floating=other.floating
        )

    def reshaped(self) -> "Value":
        return self._replace(rank=None, multi_element_rows=False, strided=False, is_split_view=False)

    def resized(self) -> "Value":
        return self.reshaped()._replace(multi_element=False)


UNKNOWN = Value()
TENSOR = Value(tensor=True)
MASK = Value(tensor=True, mask=True)
BYTE = Value(tensor=True, byte=True, small_int=True, integer=True)
INT = Value(tensor=True, small_int=True, integer=True)
LONG = Value(tensor=True, integer=True)
FLOAT = Value(tensor=True, floating=True)
ARRAY = Value(array=True)
BUILTIN = Value(builtin=True)
WHOLE_NUMBER = Value(builtin=True, integer=True)
REAL_NUMBER = Value(builtin=True, floating=True)

# By the name of the cast, of the dtype and, without "Tensor", of the old class.
DTYPES = {
    **dict.fromkeys(("byte", "uint8"), BYTE),
    **dict.fromkeys(("int", "int32", "short", "int16", "char", "int8"), INT),
    **dict.fromkeys(("long", "int64"), LONG),
    **dict.fromkeys(("float", "float32", "double", "float64", "half", "float16"), FLOAT),
    "bool": TENSOR,  # whoever asks for bool knows of it
}


def _words(text: str) -> "frozenset[str]":
    return frozenset(text.split())


COMPARISONS = _words("eq ne lt le gt ge isnan isinf isfinite")
UNCHANGED = _words("cuda cpu clone detach pin_memory requires_grad_ abs neg clamp clamp_ fill_ zero_ random_ copy_")
SAME_TYPE = _words("triu tril flip masked_fill masked_fill_ scatter scatter_ add add_ sub sub_ cumsum")
RESHAPES = _words("view view_as reshape reshape_as contiguous flatten squeeze unsqueeze squeeze_ unsqueeze_ repeat")
STRIDES = _words("t t_ transpose transpose_ permute expand expand_as")
SELECTIONS = _words("gather index_select masked_select narrow select take cat stack")
REAL_FUNCTIONS = _words("sigmoid tanh exp log sqrt softmax log_softmax relu sin cos normal_ uniform_ normalize")
REDUCTIONS = _words("sum prod mean std var norm max min median any all")
INDICES = _words("argmax argmin argsort nonzero multinomial randperm randint")
VALUES_AND_INDICES = _words("topk sort max min kthvalue median mode")
FILLED = _words("zeros ones empty rand randn eye")
SIZES = _words("size numel nelement dim")
# Methods that numpy and Python's own types lack: whatever has them is a tensor.
ONLY_ON_TENSORS = _words(
    "eq ne lt le gt ge byte long float double half int short t permute expand_as view_as unsqueeze unsqueeze_ "
    "contiguous masked_fill masked_fill_ masked_select index_select topk sigmoid softmax log_softmax detach type_as "
    "multinomial new_zeros new_ones chunk expand"
)
