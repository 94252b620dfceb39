"""What a search assumes. The command and the fixture show these without importing the lab."""

USUAL_FRAMES, USUAL_WIDTH, USUAL_MEMORY = 600, 1000, "2GiB"
