"""The parts that the layouts of tokens share: their columns, comments and kinds of tag."""
