"""The formats of terrain: grids, images, point clouds and meshes."""
