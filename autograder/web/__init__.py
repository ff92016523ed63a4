"""The desk and the LTI service share a Flask app, its forms and its web server."""
