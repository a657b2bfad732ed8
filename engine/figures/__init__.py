"""What can be shown, as plain data, and the changes that gestures ask for."""
