"""From a copy of video memory to pixels, colours and PNG files."""
