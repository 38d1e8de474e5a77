"""Why this loss?"""

from regviz.ui import tabs

tabs.show("likelihood")
