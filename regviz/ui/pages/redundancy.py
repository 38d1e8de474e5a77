"""Why does softmax have many equally good answers, and what do we do about it?"""

from regviz.ui import staging, tabs

tabs.show()
staging.show()
