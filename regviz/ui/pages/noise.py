"""Where do labels come from?"""

from regviz.ui import tabs

tabs.show("noise")
