"""The planners' inner loops are compiled as all others are."""

from dog_model.jit import kernel as kernel
