"""Names for the kinds of array that pass between the modules."""

from typing import Any, TypeAlias

import numpy as np

# OpenCV's own annotations say nothing of element types, so these document more than they check.
Image: TypeAlias = np.ndarray[Any, Any]  # rows x columns [x BGR], uint8
Floats: TypeAlias = np.ndarray[Any, Any]
Ints: TypeAlias = np.ndarray[Any, Any]
Flags: TypeAlias = np.ndarray[Any, Any]
