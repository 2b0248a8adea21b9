"""The course as a learner meets it: the workspace, the notebook's commands and handing in."""
