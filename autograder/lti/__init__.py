"""The LTI 1.3 service, which takes uploads inside an LMS and sends the marks back."""
