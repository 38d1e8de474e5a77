"""How does gradient descent find the fit?"""

from regviz.ui import tabs

tabs.show("")
