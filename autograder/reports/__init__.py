"""The pages made from marks: a student's feedback, and the class report."""
