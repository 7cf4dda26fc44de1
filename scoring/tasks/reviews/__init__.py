"""How each task tells where a run is wrong. They are imported only when a run is reviewed."""
