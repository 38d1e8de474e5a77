"""Why this loss?"""

from regviz.ui import staging, tabs

tabs.show()
staging.show()
