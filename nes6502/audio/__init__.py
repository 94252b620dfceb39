"""From the channels' tones to samples."""
