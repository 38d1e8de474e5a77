"""How does gradient descent find the fit?"""

from regviz.figures import descend
from regviz.ui import stage

stage.show(descend.scene)
