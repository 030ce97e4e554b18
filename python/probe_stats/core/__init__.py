"""What every room needs: messages, errors, tables in and out, R, and the engines' comparison."""
