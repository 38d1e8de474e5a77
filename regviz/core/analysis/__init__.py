"""What the pages ask about a model: grids, curvature, geometry and repeats."""
