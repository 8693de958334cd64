"""The measurements behind `omnidog bench`."""
