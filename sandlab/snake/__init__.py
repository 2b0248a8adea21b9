"""Snake, finished. `sandlab.SnakeGame` plays it in a notebook."""

from sandlab.snake.pieces import Mouse, SnakeDirection, SnakeSection
from sandlab.snake.room import Room
from sandlab.snake.snake import Snake

__all__ = ["Mouse", "Room", "Snake", "SnakeDirection", "SnakeSection"]
