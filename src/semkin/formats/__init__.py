"""Reading users' files and writing results, with a module or a folder for each format."""
