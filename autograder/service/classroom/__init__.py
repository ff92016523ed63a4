"""The pages that students and instructors see after a launch from an LMS."""
