"""The optimizers, the loop that runs them, and the trajectory that it keeps."""
