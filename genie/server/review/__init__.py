"""What stands behind the review page: a model's proposals, and a person's decisions."""
