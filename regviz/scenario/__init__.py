"""Every setting, the forms that settings take, and links."""
