"""The LTI 1.3 service: students upload inside the LMS, and marks go back by themselves."""
