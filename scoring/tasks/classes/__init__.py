"""What the tasks that count by class share: their metrics, and the reading of labels."""
