"""Sound: the console's filters, the queue before a sound device, and WAV files."""
