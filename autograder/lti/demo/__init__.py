"""`serve --demo`: a stand-in LMS, and a copy of the course to try it on."""
