"""`serve --demo` runs a stand-in LMS, with a copy of the course to try it on."""
