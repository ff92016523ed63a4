"""This package has the routes that an LMS calls, and the pages that a launch opens."""
