"""The LTI 1.3 service takes uploads inside an LMS, and sends the marks back."""
