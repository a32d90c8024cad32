"""What any long computation needs: limits, counted work, progress and safe files."""
