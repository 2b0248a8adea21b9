"""What a learner sees and touches: canvases, their play loop and their controls."""
