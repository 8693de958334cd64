"""From point clouds and footfalls to an elevation map."""
