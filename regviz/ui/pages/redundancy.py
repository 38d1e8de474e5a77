"""Why does softmax have many equally good answers, and what do we do about it?"""

from regviz.figures.redundancy import shift
from regviz.ui import stage

stage.show(shift.scene)
