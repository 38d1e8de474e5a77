def named(widgets, key):
    """The widget of this name. Its key gains a number each time that it is replaced."""
    (found,) = (each for each in widgets if (each.key or "").partition("--")[0] == key)
    return found
