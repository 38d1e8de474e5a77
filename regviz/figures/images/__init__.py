"""The views of rows that are images, whose weights are images too."""
