"""The rules that turn facts and results into a standing. They read no file and no clock."""
