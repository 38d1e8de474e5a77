"""Where do labels come from?"""

from regviz.ui import staging, tabs

tabs.show()
staging.show()
