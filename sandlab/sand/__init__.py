"""What only the sand world needs. The world itself is the four modules beside this folder."""
