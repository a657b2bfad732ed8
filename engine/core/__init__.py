"""What every layer needs: text, numerals, tables, settings and geometry."""
