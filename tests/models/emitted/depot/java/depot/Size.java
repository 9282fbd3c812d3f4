package depot;

record Size(int height, int width) {}
