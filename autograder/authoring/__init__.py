"""What an author does to an assignment: releasing it, auditing it and trying it out."""
