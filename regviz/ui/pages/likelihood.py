"""Why this loss?"""

from regviz.ui import staging, tabs

tabs.show("likelihood")
staging.show("likelihood")
