"""Exact fits, the reasons why one may not exist, and standard errors."""
