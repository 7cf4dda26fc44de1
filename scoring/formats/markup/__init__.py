"""The formats that are XML or SGML, and the two ways of reading XML that they use."""
