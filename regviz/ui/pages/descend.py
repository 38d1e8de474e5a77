"""How does gradient descent find the fit?"""

from regviz.ui import staging, tabs

tabs.show()
staging.show()
